package mod.mymod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import mod.Wire;

/** VarInts, counts and strings in the game's layouts, for code that runs without the game. */
public final class Buf {
  private Buf() {}

  /** Reads up to five bytes. */
  public static int readVarInt(DataInputStream in) throws IOException {
    int value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
      byte group = in.readByte();
      value |= (group & 0x7f) << shift;
      if (group >= 0) {
        return value;
      }
    }
    throw new IOException("a VarInt is too long");
  }

  /** Writes as few bytes as it takes. */
  public static void writeVarInt(int value, DataOutputStream out) throws IOException {
    for (; (value & ~0x7f) != 0; value >>>= 7) {
      out.writeByte(value | 0x80);
    }
    out.writeByte(value);
  }

  public static int readCount(DataInputStream in, int limit) throws IOException {
    return checked(readVarInt(in), limit);
  }

  public static void writeCount(int count, int limit, DataOutputStream out) throws IOException {
    writeVarInt(checked(count, limit), out);
  }

  /** The limit is in UTF-16 units, and the size before the text in bytes. */
  public static String readString(DataInputStream in, int limit) throws IOException {
    int size = readCount(in, 3 * limit);
    return checked(new String(Wire.readBytes(in, size), UTF_8), limit);
  }

  /** Refuses what readString would. */
  public static void writeString(String text, int limit, DataOutputStream out) throws IOException {
    byte[] bytes = checked(text, limit).getBytes(UTF_8);
    writeVarInt(bytes.length, out);
    out.write(bytes);
  }

  private static int checked(int count, int limit) throws IOException {
    require(count >= 0 && count <= limit, "a count is outside 0 to " + limit);
    return count;
  }

  private static String checked(String text, int limit) throws IOException {
    require(text.length() <= limit, "a string has over " + limit + " units");
    return text;
  }
}
