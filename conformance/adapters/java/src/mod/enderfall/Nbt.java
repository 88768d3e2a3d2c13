package mod.enderfall;

import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import mod.Wire;

/**
 * As much NBT as an update tag needs, with the game's limits. A mod uses the game's own reader.
 * See docs/formats/nbt.md.
 */
final class Nbt {
  private static final int END = 0;
  private static final int BYTE = 1;
  private static final int SHORT = 2;
  private static final int INT = 3;
  private static final int LONG = 4;
  private static final int FLOAT = 5;
  private static final int DOUBLE = 6;
  private static final int BYTE_ARRAY = 7;
  private static final int STRING = 8;
  private static final int LIST = 9;
  private static final int COMPOUND = 10;
  private static final int INT_ARRAY = 11;
  private static final int LONG_ARRAY = 12;

  private static final int MAX_DEPTH = 512;
  private static final int MEMORY_BUDGET = 2_097_152;
  /** The last protocol whose root has a name, and whose update packet has the memory budget. */
  private static final int PROTOCOL_1_20_1 = 763;

  private final DataInputStream in;
  private long memoryLeft;

  private Nbt(DataInputStream in, long memoryLeft) {
    this.in = in;
    this.memoryLeft = memoryLeft;
  }

  /** Checks a whole tag, and gives its root's entries, with null for any that is no byte array. */
  static Map<String, byte[]> readByteArrays(int protocol, DataInputStream in) throws IOException {
    int type = in.readUnsignedByte();
    if (type == END) {
      return Map.of();
    }
    require(type == COMPOUND, "the root is no compound");
    if (protocol > PROTOCOL_1_20_1) {
      return new Nbt(in, Long.MAX_VALUE).readCompound(0);
    }
    in.skipNBytes(in.readUnsignedShort());
    return new Nbt(in, MEMORY_BUDGET).readCompound(0);
  }

  static void writeByteArrays(int protocol, Map<String, byte[]> root, DataOutputStream out)
      throws IOException {
    out.writeByte(COMPOUND);
    if (protocol <= PROTOCOL_1_20_1) {
      out.writeUTF("");
    }
    for (Map.Entry<String, byte[]> entry : root.entrySet()) {
      out.writeByte(BYTE_ARRAY);
      out.writeUTF(entry.getKey());
      out.writeInt(entry.getValue().length);
      out.write(entry.getValue());
    }
    out.writeByte(END);
  }

  private Map<String, byte[]> readCompound(int depth) throws IOException {
    require(depth <= MAX_DEPTH, "a compound is deeper than 512");
    charge(48);
    var entries = new HashMap<String, byte[]>();
    for (int type = in.readUnsignedByte(); type != END; type = in.readUnsignedByte()) {
      String key = in.readUTF();
      charge(28 + 2L * key.length() + (entries.containsKey(key) ? 0 : 36));
      if (type == BYTE_ARRAY) {
        entries.put(key, Wire.readBytes(in, readArrayCount(Byte.BYTES)));
      } else {
        skipPayload(type, depth + 1);
        entries.put(key, null);
      }
    }
    return entries;
  }

  private void skipPayload(int type, int depth) throws IOException {
    switch (type) {
      case BYTE -> skipNumber(Byte.BYTES);
      case SHORT -> skipNumber(Short.BYTES);
      case INT, FLOAT -> skipNumber(Integer.BYTES);
      case LONG, DOUBLE -> skipNumber(Long.BYTES);
      case BYTE_ARRAY -> skipArray(Byte.BYTES);
      case INT_ARRAY -> skipArray(Integer.BYTES);
      case LONG_ARRAY -> skipArray(Long.BYTES);
      case STRING -> charge(36 + 2L * in.readUTF().length());
      case LIST -> skipList(depth);
      case COMPOUND -> readCompound(depth);
      default -> throw new IOException("tag type " + type + " has no payload");
    }
  }

  private void skipNumber(int size) throws IOException {
    charge(8 + size);
    in.skipNBytes(size);
  }

  private void skipArray(long elementSize) throws IOException {
    in.skipNBytes(elementSize * readArrayCount(elementSize));
  }

  private void skipList(int depth) throws IOException {
    require(depth <= MAX_DEPTH, "a list is deeper than 512");
    int type = in.readUnsignedByte();
    int count = readCount();
    charge(37 + 4L * count);
    for (int i = 0; i < count; i++) {
      skipPayload(type, depth + 1);
    }
  }

  private int readArrayCount(long elementSize) throws IOException {
    int count = readCount();
    charge(24 + elementSize * count);
    return count;
  }

  private int readCount() throws IOException {
    int count = in.readInt();
    require(count >= 0, "a count is negative");
    return count;
  }

  /** The amounts are the game's estimates of its own objects. */
  private void charge(long bytes) throws IOException {
    memoryLeft -= bytes;
    require(memoryLeft >= 0, "the tag is past the memory budget");
  }
}
