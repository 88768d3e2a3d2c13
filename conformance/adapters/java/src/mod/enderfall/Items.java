package mod.enderfall;

import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import mod.Wire;

/** The array of shown items. */
public final class Items {
  /** A slot and its encoded stack, which has no bytes if the slot is empty. */
  public record Item(int slot, byte[] stack) {}

  private static final String MAGIC = "EFRI";
  private static final int HEADER_BYTES = 6;
  private static final int BYTES_PER_SLOT = 5;

  private Items() {}

  /** Reads every declared slot. */
  public static List<Item> read(Spec spec, DataInputStream in) throws IOException {
    Fields.readHeader(MAGIC, in);
    var items = new ArrayList<Item>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      items.add(new Item(in.readUnsignedByte(), Wire.readBytes(in, in.readInt())));
    }
    check(spec, items);
    return items;
  }

  /** Writes every declared slot. */
  public static void write(Spec spec, List<Item> items, DataOutputStream out) throws IOException {
    check(spec, items);
    Fields.writeHeader(MAGIC, out);
    out.writeByte(items.size());
    for (Item item : items) {
      out.writeByte(item.slot());
      out.writeInt(item.stack().length);
      out.write(item.stack());
    }
  }

  private static void check(Spec spec, List<Item> items) throws IOException {
    require(
        items.stream().map(Item::slot).toList().equals(List.copyOf(spec.slots())),
        "the slots are not the declared ones, ascending");
    Fields.requireWithinBudget(
        HEADER_BYTES + items.stream().mapToLong(it -> BYTES_PER_SLOT + it.stack().length).sum());
  }
}
