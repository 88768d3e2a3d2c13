package mod;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** A dragon's breath and storm. See docs/formats/dragons.md. */
public record EffectState(
    boolean breathing,
    byte breathMode,
    long breathIntroStart,
    long breathFireStart,
    long stormStart,
    boolean stormAirCast,
    boolean stormAura) {

  /** Reads the 28 bytes. An unknown mode is kept. */
  public static EffectState read(DataInputStream in) throws IOException {
    return new EffectState(
        in.readBoolean(),
        in.readByte(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readBoolean(),
        in.readBoolean());
  }

  /** Writes the 28 bytes. */
  public void write(DataOutputStream out) throws IOException {
    out.writeBoolean(breathing);
    out.writeByte(breathMode);
    out.writeLong(breathIntroStart);
    out.writeLong(breathFireStart);
    out.writeLong(stormStart);
    out.writeBoolean(stormAirCast);
    out.writeBoolean(stormAura);
  }
}
