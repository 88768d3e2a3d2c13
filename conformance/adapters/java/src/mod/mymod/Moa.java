package mod.mymod;

import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.IOException;
import mod.Wire;

/** A client's copy of a moa's entity data. */
public final class Moa {
  /** The mod's own slots. */
  public record Values(boolean saddled, float wing) {}

  private static final int FLAGS = 0;
  private static final int SADDLED = 16;
  private static final int WING = 17;
  private static final int END = 0xff;

  private Values values = new Values(false, 0);

  /** Takes the body of Set Entity Data, whole or not at all. */
  public void receive(byte[] body) throws IOException {
    values = Wire.decode(body, this::updated);
  }

  public Values values() {
    return values;
  }

  private Values updated(DataInputStream in) throws IOException {
    boolean saddled = values.saddled();
    float wing = values.wing();
    Buf.readVarInt(in); // The entity's id.
    for (int slot = in.readUnsignedByte(); slot != END; slot = in.readUnsignedByte()) {
      require(Buf.readVarInt(in) == serializer(slot), "slot " + slot + " has another type");
      switch (slot) {
        case SADDLED -> saddled = in.readBoolean();
        case WING -> wing = Float.intBitsToFloat(Buf.readVarInt(in));
        default -> in.readByte();
      }
    }
    return new Values(saddled, wing);
  }

  private static int serializer(int slot) throws IOException {
    return switch (slot) {
      case FLAGS -> 0; // byte
      case WING -> 1; // int
      case SADDLED -> 8; // boolean
      default -> throw new IOException("a moa has no slot " + slot);
    };
  }
}
