package mod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The types of OSL's payloads. See docs/formats/osl.md. */
final class Osl {
  private static final int MAX_STRING_UNITS = 32_767;

  private Osl() {}

  static int readVarInt(DataInputStream in) throws IOException {
    int value = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      int group = in.readUnsignedByte();
      value |= (group & 0x7f) << shift;
      if (group < 0x80) {
        return value;
      }
    }
    throw new IOException("a varint has over five bytes");
  }

  static void writeVarInt(int value, DataOutputStream out) throws IOException {
    int rest = value;
    while ((rest & ~0x7f) != 0) {
      out.writeByte(rest & 0x7f | 0x80);
      rest >>>= 7;
    }
    out.writeByte(rest);
  }

  static byte[] readBytes(DataInputStream in) throws IOException {
    return Wire.readBytes(in, readVarInt(in));
  }

  static void writeBytes(byte[] bytes, DataOutputStream out) throws IOException {
    writeVarInt(bytes.length, out);
    out.write(bytes);
  }

  /** Plain UTF-8, unlike readUTF. The limit in units implies the one in bytes. */
  static String readString(DataInputStream in) throws IOException {
    return withinLimit(UTF_8.newDecoder().decode(ByteBuffer.wrap(readBytes(in))).toString());
  }

  static void writeString(String text, DataOutputStream out) throws IOException {
    require(UTF_8.newEncoder().canEncode(text), "a string has an unpaired surrogate");
    writeBytes(withinLimit(text).getBytes(UTF_8), out);
  }

  private static String withinLimit(String text) throws IOException {
    require(text.length() <= MAX_STRING_UNITS, "a string has over 32,767 units");
    return text;
  }
}
