package mod;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/** RetroAPI's spawn frame for a mob. See docs/formats/osl.md. */
public record SpawnMob(
    String handler,
    int entityId,
    int x,
    int y,
    int z,
    byte yaw,
    byte pitch,
    List<Tracker.Entry> tracker,
    byte[] extra) {

  /** Reads to the end of the stream, which must hold this payload alone. */
  public static SpawnMob read(DataInputStream in) throws IOException {
    return new SpawnMob(
        Osl.readString(in),
        Osl.readVarInt(in),
        in.readInt(),
        in.readInt(),
        in.readInt(),
        in.readByte(),
        in.readByte(),
        Wire.decode(Osl.readBytes(in), Tracker::read),
        in.readAllBytes());
  }

  /** Writes the payload. */
  public void write(DataOutputStream out) throws IOException {
    Osl.writeString(handler, out);
    Osl.writeVarInt(entityId, out);
    out.writeInt(x);
    out.writeInt(y);
    out.writeInt(z);
    out.writeByte(yaw);
    out.writeByte(pitch);
    Osl.writeBytes(Wire.encode(tracker, Tracker::write), out);
    out.write(extra);
  }
}
