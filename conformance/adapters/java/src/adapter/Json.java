package adapter;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import mod.Tracker;

/** Teaches Gson the JSON values of docs/contract.md, so that a plain record needs no glue. */
final class Json {
  static final Gson GSON = build();

  private static final HexFormat HEX = HexFormat.of();
  private static final String BITS = "0x";
  private static final String UTF16 = "utf16";

  private Json() {}

  static byte[] bytes(JsonElement json) {
    return HEX.parseHex(json.getAsString());
  }

  private static Gson build() {
    var gson = new GsonBuilder();
    gson.setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES).serializeNulls();
    // Left alone, Gson would take 128 for a byte and wrap it round.
    add(gson, byte.class, JsonPrimitive::new, json -> json.getAsBigDecimal().byteValueExact());
    add(gson, short.class, JsonPrimitive::new, json -> json.getAsBigDecimal().shortValueExact());
    add(gson, int.class, JsonPrimitive::new, json -> json.getAsBigDecimal().intValueExact());
    add(gson, boolean.class, JsonPrimitive::new, Json::toBoolean);
    add(gson, long.class, Json::fromLong, json -> Long.parseLong(json.getAsString()));
    add(gson, float.class, Json::fromFloat, Json::toFloat);
    add(gson, double.class, Json::fromDouble, Json::toDouble);
    add(gson, String.class, Json::fromText, Json::toText);
    add(gson, byte[].class, bytes -> new JsonPrimitive(HEX.formatHex(bytes)), Json::bytes);
    add(gson, Tracker.Entry.class, TrackerJson::fromEntry, TrackerJson::toEntry);
    add(gson, UUID.class, id -> new JsonPrimitive(id.toString().replace("-", "")), Json::toUuid);
    JsonSerializer<Enum<?>> fromEnum = (value, type, context) -> new JsonPrimitive(name(value));
    JsonDeserializer<Enum<?>> toEnum = (json, type, context) -> toEnum(json, type);
    gson.registerTypeHierarchyAdapter(Enum.class, fromEnum);
    gson.registerTypeHierarchyAdapter(Enum.class, toEnum);
    JsonSerializer<Map<?, ?>> fromMap = (value, type, context) -> fromMap(value);
    JsonDeserializer<Map<?, ?>> toMap = (json, type, context) -> toMap(json, type);
    gson.registerTypeAdapter(Map.class, fromMap).registerTypeAdapter(Map.class, toMap);
    return gson.create();
  }

  private static UUID toUuid(JsonElement json) {
    var halves = ByteBuffer.wrap(bytes(json));
    return new UUID(halves.getLong(), halves.getLong());
  }

  private static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static Enum<?> toEnum(JsonElement json, Type type) {
    for (Object constant : ((Class<?>) type).getEnumConstants()) {
      if (name((Enum<?>) constant).equals(json.getAsString())) {
        return (Enum<?>) constant;
      }
    }
    throw new JsonParseException(type + " has no constant " + json);
  }

  private static JsonElement fromMap(Map<?, ?> map) {
    var pairs = new JsonArray();
    map.forEach((key, value) -> pairs.add(GSON.toJsonTree(Arrays.asList(key, value))));
    return pairs;
  }

  private static Map<?, ?> toMap(JsonElement json, Type type) {
    Type[] types = ((ParameterizedType) type).getActualTypeArguments();
    var map = new LinkedHashMap<>();
    for (JsonElement entry : json.getAsJsonArray()) {
      JsonArray pair = entry.getAsJsonArray();
      map.put(GSON.fromJson(pair.get(0), types[0]), GSON.fromJson(pair.get(1), types[1]));
    }
    return map;
  }

  /** Gives a class its JSON form. That of a primitive also goes for its box. */
  private static <T> void add(
      GsonBuilder gson, Class<T> type, Function<T, JsonElement> from, Function<JsonElement, T> to) {
    JsonSerializer<T> serializer = (value, declared, context) -> from.apply(value);
    JsonDeserializer<T> deserializer = (json, declared, context) -> to.apply(json);
    Class<?> box = MethodType.methodType(type).wrap().returnType();
    gson.registerTypeAdapter(type, serializer).registerTypeAdapter(type, deserializer);
    gson.registerTypeAdapter(box, serializer).registerTypeAdapter(box, deserializer);
  }

  private static boolean toBoolean(JsonElement json) {
    if (!json.getAsJsonPrimitive().isBoolean()) {
      throw new JsonParseException(json + " is no boolean");
    }
    return json.getAsBoolean();
  }

  private static JsonElement fromLong(long value) {
    return new JsonPrimitive(Long.toString(value));
  }

  private static JsonElement fromFloat(float value) {
    return isPlain(value)
        ? new JsonPrimitive(value)
        : new JsonPrimitive(BITS + HEX.toHexDigits(Float.floatToRawIntBits(value)));
  }

  private static JsonElement fromDouble(double value) {
    return isPlain(value)
        ? new JsonPrimitive(value)
        : new JsonPrimitive(BITS + HEX.toHexDigits(Double.doubleToRawLongBits(value)));
  }

  private static boolean isPlain(double value) {
    return Double.isFinite(value) && Double.compare(value, -0.0) != 0;
  }

  private static float toFloat(JsonElement json) {
    String text = json.getAsString();
    return text.startsWith(BITS)
        ? bits(text, Float.BYTES).getFloat()
        : finite(Float.parseFloat(text));
  }

  private static double toDouble(JsonElement json) {
    String text = json.getAsString();
    return text.startsWith(BITS)
        ? bits(text, Double.BYTES).getDouble()
        : finite(Double.parseDouble(text));
  }

  private static ByteBuffer bits(String text, int size) {
    byte[] bytes = HEX.parseHex(text, BITS.length(), text.length());
    if (bytes.length != size) {
      throw new JsonParseException(text + " is not " + size + " bytes");
    }
    return ByteBuffer.wrap(bytes);
  }

  private static <T extends Number> T finite(T number) {
    if (!Double.isFinite(number.doubleValue())) {
      throw new JsonParseException("a number does not fit its type");
    }
    return number;
  }

  private static JsonElement fromText(String text) {
    if (StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
      return new JsonPrimitive(text);
    }
    var units = ByteBuffer.allocate(Character.BYTES * text.length());
    units.asCharBuffer().put(text);
    var json = new JsonObject();
    json.addProperty(UTF16, HEX.formatHex(units.array()));
    return json;
  }

  private static String toText(JsonElement json) {
    return json.isJsonObject()
        ? ByteBuffer.wrap(bytes(json.getAsJsonObject().get(UTF16))).asCharBuffer().toString()
        : json.getAsString();
  }
}
