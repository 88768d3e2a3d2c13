package mod.enderfall;

import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mod.Wire;

/** All that a block shows, as its update tag carries it. Null is a tag that is no visual update. */
public record Snapshot(List<Items.Item> items, List<Tanks.Tank> tanks, Animation animation) {
  private static final String ITEMS = "enderfall_render_items";
  private static final String TANKS = "enderfall_render_tanks";
  private static final String ANIMATION = "enderfall_render_animation";

  /** Reads an update tag. */
  public static Snapshot read(Spec spec, int protocol, DataInputStream in) throws IOException {
    Map<String, byte[]> root = Nbt.readByteArrays(protocol, in);
    if (!root.containsKey(ITEMS)) {
      return null;
    }
    checkArrays(root);
    return new Snapshot(
        Wire.decode(root.get(ITEMS), array -> Items.read(spec, array)),
        Wire.decode(root.get(TANKS), array -> Tanks.read(spec, array)),
        Wire.decode(root.get(ANIMATION), array -> Animation.read(spec, array)));
  }

  /** Writes an update tag. */
  public static void write(Spec spec, int protocol, Snapshot snapshot, DataOutputStream out)
      throws IOException {
    var root = new TreeMap<String, byte[]>();
    if (snapshot != null) {
      root.put(ITEMS, Wire.encode(snapshot.items, (it, to) -> Items.write(spec, it, to)));
      root.put(TANKS, Wire.encode(snapshot.tanks, (it, to) -> Tanks.write(spec, it, to)));
      root.put(
          ANIMATION, Wire.encode(snapshot.animation, (it, to) -> Animation.write(spec, it, to)));
      checkArrays(root);
    }
    Nbt.writeByteArrays(protocol, root, out);
  }

  private static void checkArrays(Map<String, byte[]> root) throws IOException {
    long bytes = 0;
    for (String key : List.of(ITEMS, TANKS, ANIMATION)) {
      require(root.get(key) != null, key + " is missing, or is no byte array");
      bytes += root.get(key).length;
    }
    Fields.requireWithinBudget(bytes);
  }
}
