package mod.mymod;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** The payload mymod:tame. */
public record Tame(UUID owner, Map<String, Byte> tricks) {
  private static final int MAX_TRICKS = 4;
  private static final int MAX_NAME = 16;

  /** Keeps the tricks in the order in which they came. */
  public static Tame read(DataInputStream in) throws IOException {
    var owner = new UUID(in.readLong(), in.readLong());
    var tricks = new LinkedHashMap<String, Byte>();
    for (int left = Buf.readCount(in, MAX_TRICKS); left > 0; left--) {
      tricks.put(Buf.readString(in, MAX_NAME), in.readByte());
    }
    return new Tame(owner, tricks);
  }

  /** Writes the tricks in the map's order. */
  public void write(DataOutputStream out) throws IOException {
    out.writeLong(owner.getMostSignificantBits());
    out.writeLong(owner.getLeastSignificantBits());
    Buf.writeCount(tricks.size(), MAX_TRICKS, out);
    for (var trick : tricks.entrySet()) {
      Buf.writeString(trick.getKey(), MAX_NAME, out);
      out.writeByte(trick.getValue());
    }
  }
}
