package adapter;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import java.util.List;
import mod.Tracker;

/** A tracker entry's JSON names its type, so it is not the shape of its record. */
final class TrackerJson {
  private record Shape(int slot, String type, JsonElement value) {}

  /** The names of types, by number. */
  private static final List<String> NAMES =
      List.of("byte", "short", "int", "float", "string", "item", "position");

  private TrackerJson() {}

  static JsonElement fromEntry(Tracker.Entry entry) {
    String type = NAMES.get(Tracker.TYPES.indexOf(entry.value().getClass()));
    return Json.GSON.toJsonTree(new Shape(entry.slot(), type, Json.GSON.toJsonTree(entry.value())));
  }

  static Tracker.Entry toEntry(JsonElement json) {
    Shape shape = Json.GSON.fromJson(json, Shape.class);
    int type = NAMES.indexOf(shape.type());
    if (type < 0) {
      throw new JsonParseException("no tracker type is named " + shape.type());
    }
    Object value = Json.GSON.fromJson(shape.value(), Tracker.TYPES.get(type));
    return new Tracker.Entry(shape.slot(), value);
  }
}
