package adapter;

import com.google.gson.JsonElement;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.List;
import mod.Wire;

/** A reader and a writer, with the type of their value, from which Gson takes its JSON shape. */
record Codec<T>(Type type, Wire.Reader<T> reader, Wire.Writer<T> writer) {
  static <T> Codec<T> of(Class<T> type, Wire.Reader<T> reader, Wire.Writer<T> writer) {
    return new Codec<>(type, reader, writer);
  }

  static <T> Codec<List<T>> listOf(
      Class<T> element, Wire.Reader<List<T>> reader, Wire.Writer<List<T>> writer) {
    return new Codec<>(TypeToken.getParameterized(List.class, element).getType(), reader, writer);
  }

  JsonElement decode(byte[] bytes) throws IOException {
    return Json.GSON.toJsonTree(Wire.decode(bytes, reader), type);
  }

  byte[] encode(JsonElement value) throws IOException {
    return Wire.encode(Json.GSON.<T>fromJson(value, type), writer);
  }
}
