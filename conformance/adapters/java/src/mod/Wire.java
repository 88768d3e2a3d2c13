package mod;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** Whole messages as byte arrays, and the checks that every format needs. */
public final class Wire {
  /** Reads a value from a stream. */
  public interface Reader<T> {
    T read(DataInputStream in) throws IOException;
  }

  /** Writes a value to a stream. */
  public interface Writer<T> {
    void write(T value, DataOutputStream out) throws IOException;
  }

  private Wire() {}

  /** Reads a value that must fill its array. */
  public static <T> T decode(byte[] bytes, Reader<T> reader) throws IOException {
    var in = new DataInputStream(new ByteArrayInputStream(bytes));
    T value = reader.read(in);
    require(in.available() == 0, "bytes are left over");
    return value;
  }

  /** Writes a value to a new array. */
  public static <T> byte[] encode(T value, Writer<T> writer) throws IOException {
    var bytes = new ByteArrayOutputStream();
    writer.write(value, new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  /** Allocates only as bytes arrive, since a length is whatever the sender says. */
  public static byte[] readBytes(DataInputStream in, int length) throws IOException {
    require(length >= 0, "a length is negative");
    byte[] bytes = in.readNBytes(length);
    require(bytes.length == length, "a length runs past the end of the input");
    return bytes;
  }

  /** Refuses the message unless the condition holds. */
  public static void require(boolean holds, String fault) throws IOException {
    if (!holds) {
      throw new IOException(fault);
    }
  }
}
