package mod.enderfall;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import mod.Wire;

/** What the three arrays have in common. */
final class Fields {
  private static final int VERSION = 1;
  private static final int MAX_BYTES = 32_000;

  private Fields() {}

  static void readHeader(String magic, DataInputStream in) throws IOException {
    require(readAscii(magic.length(), in).equals(magic), "the magic is not " + magic);
    require(in.readUnsignedByte() == VERSION, "the version is not 1");
  }

  static void writeHeader(String magic, DataOutputStream out) throws IOException {
    out.writeBytes(magic);
    out.writeByte(VERSION);
  }

  static String readName(DataInputStream in) throws IOException {
    return readAscii(in.readUnsignedByte(), in);
  }

  static void writeName(String name, DataOutputStream out) throws IOException {
    out.writeByte(name.length());
    out.writeBytes(name);
  }

  /** Any other byte becomes U+FFFD, which no name or id may hold. */
  static String readAscii(int length, DataInputStream in) throws IOException {
    return new String(Wire.readBytes(in, length), US_ASCII);
  }

  static void requireWithinBudget(long bytes) throws IOException {
    require(bytes <= MAX_BYTES, "the snapshot has over 32,000 bytes");
  }
}
