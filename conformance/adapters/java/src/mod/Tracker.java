package mod;

import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Beta 1.7.3's DataTracker list. See docs/formats/tracker.md. */
public final class Tracker {
  /** As in the game, an entry's type is the class of its value. */
  public record Entry(int slot, Object value) {}

  /** An item stack. */
  public record Item(short id, byte count, short damage) {}

  /** A block position. */
  public record Position(int x, int y, int z) {}

  /** The classes of values, by type number. */
  public static final List<Class<?>> TYPES =
      List.of(
          Byte.class, Short.class, Integer.class, Float.class, String.class, Item.class,
          Position.class);

  private static final int END = 0x7f;
  private static final int MAX_SLOT = 31;
  private static final int MAX_STRING_UNITS = 64;

  private Tracker() {}

  /** Reads entries up to the terminator, in wire order. */
  public static List<Entry> read(DataInputStream in) throws IOException {
    var entries = new ArrayList<Entry>();
    for (int header = in.readUnsignedByte(); header != END; header = in.readUnsignedByte()) {
      entries.add(new Entry(header & MAX_SLOT, readValue(header >> 5, in)));
    }
    return entries;
  }

  /** Writes the entries and the terminator. */
  public static void write(List<Entry> entries, DataOutputStream out) throws IOException {
    for (Entry entry : entries) {
      require(entry.slot() >= 0 && entry.slot() <= MAX_SLOT, "a slot is outside 0 to 31");
      int header = TYPES.indexOf(entry.value().getClass()) << 5 | entry.slot();
      require(header != END, "a float in slot 31 would end the list");
      out.writeByte(header);
      writeValue(entry.value(), out);
    }
    out.writeByte(END);
  }

  private static Object readValue(int type, DataInputStream in) throws IOException {
    return switch (type) {
      case 0 -> in.readByte();
      case 1 -> in.readShort();
      case 2 -> in.readInt();
      case 3 -> in.readFloat();
      case 4 -> readString(in);
      case 5 -> new Item(in.readShort(), in.readByte(), in.readShort());
      case 6 -> new Position(in.readInt(), in.readInt(), in.readInt());
      default -> throw new IOException("type " + type + " has no value");
    };
  }

  private static String readString(DataInputStream in) throws IOException {
    int length = in.readShort();
    require(length >= 0 && length <= MAX_STRING_UNITS, "a string's length is outside 0 to 64");
    // Unit by unit, since a charset would replace an unpaired surrogate.
    var units = new char[length];
    for (int i = 0; i < length; i++) {
      units[i] = in.readChar();
    }
    return new String(units);
  }

  private static void writeValue(Object value, DataOutputStream out) throws IOException {
    if (value instanceof Byte number) {
      out.writeByte(number);
    } else if (value instanceof Short number) {
      out.writeShort(number);
    } else if (value instanceof Integer number) {
      out.writeInt(number);
    } else if (value instanceof Float number) {
      out.writeFloat(number);
    } else if (value instanceof String text) {
      require(text.length() <= MAX_STRING_UNITS, "a string has over 64 units");
      out.writeShort(text.length());
      out.writeChars(text);
    } else if (value instanceof Item item) {
      out.writeShort(item.id());
      out.writeByte(item.count());
      out.writeShort(item.damage());
    } else if (value instanceof Position position) {
      out.writeInt(position.x());
      out.writeInt(position.y());
      out.writeInt(position.z());
    } else {
      throw new IOException(value.getClass() + " cannot be tracked");
    }
  }
}
