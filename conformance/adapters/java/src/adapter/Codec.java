package adapter;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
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

  byte[] encode(JsonElement json) throws IOException {
    T value = Json.GSON.fromJson(json, type);
    requireKeys(Json.GSON.toJsonTree(value, type), json);
    return Wire.encode(value, writer);
  }

  /** Gson leaves a field with no key at 0, and so a misnamed one would be written as 0. */
  private static void requireKeys(JsonElement parsed, JsonElement given) {
    if (parsed instanceof JsonObject fields && given instanceof JsonObject keys) {
      for (String key : fields.keySet()) {
        if (!keys.has(key)) {
          throw new JsonParseException("the value has no key " + key);
        }
        requireKeys(fields.get(key), keys.get(key));
      }
    } else if (parsed instanceof JsonArray elements && given instanceof JsonArray sources) {
      for (int i = 0; i < elements.size(); i++) {
        requireKeys(elements.get(i), sources.get(i));
      }
    }
  }
}
