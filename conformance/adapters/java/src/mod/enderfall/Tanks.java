package mod.enderfall;

import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import mod.Wire;

/** The array of shown tanks. */
public final class Tanks {
  /** A tank, whose contents are null if it is empty. */
  public record Tank(String name, Contents contents) {}

  /** Some fluid, at 81,000 to the bucket. */
  public record Contents(String fluid, long amount) {}

  private static final String MAGIC = "EFRT";
  private static final String RECORD_MAGIC = "EFTK";
  private static final Contents EMPTY = new Contents("", 0);
  private static final Pattern FLUID_ID = Pattern.compile("[a-z0-9_.-]+:[a-z0-9_./-]+");
  private static final int MAX_ID_BYTES = 1024;

  private Tanks() {}

  /** Reads every declared tank. */
  public static List<Tank> read(Spec spec, DataInputStream in) throws IOException {
    Fields.readHeader(MAGIC, in);
    var tanks = new ArrayList<Tank>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      String name = Fields.readName(in);
      byte[] bytes = Wire.readBytes(in, in.readUnsignedShort());
      tanks.add(new Tank(name, Wire.decode(bytes, Tanks::readRecord)));
    }
    check(spec, tanks);
    return tanks;
  }

  /** Writes every declared tank. */
  public static void write(Spec spec, List<Tank> tanks, DataOutputStream out) throws IOException {
    check(spec, tanks);
    Fields.writeHeader(MAGIC, out);
    out.writeByte(tanks.size());
    for (Tank tank : tanks) {
      Fields.writeName(tank.name(), out);
      byte[] bytes = Wire.encode(tank.contents(), Tanks::writeRecord);
      out.writeShort(bytes.length);
      out.write(bytes);
    }
  }

  private static Contents readRecord(DataInputStream in) throws IOException {
    Fields.readHeader(RECORD_MAGIC, in);
    long amount = in.readLong();
    var contents = new Contents(Fields.readAscii(in.readUnsignedShort(), in), amount);
    return contents.equals(EMPTY) ? null : contents;
  }

  private static void writeRecord(Contents contents, DataOutputStream out) throws IOException {
    Contents written = contents == null ? EMPTY : contents;
    Fields.writeHeader(RECORD_MAGIC, out);
    out.writeLong(written.amount());
    out.writeShort(written.fluid().length());
    out.writeBytes(written.fluid());
  }

  private static void check(Spec spec, List<Tank> tanks) throws IOException {
    require(
        tanks.stream().map(Tank::name).toList().equals(List.copyOf(spec.tanks().keySet())),
        "the tanks are not the declared ones, by name");
    for (Tank tank : tanks) {
      Contents contents = tank.contents();
      if (contents != null) {
        require(contents.amount() > 0, "an amount of fluid is not positive");
        require(contents.amount() <= spec.tanks().get(tank.name()), "a tank is over capacity");
        require(contents.fluid().length() <= MAX_ID_BYTES, "a fluid's id has over 1,024 bytes");
        require(FLUID_ID.matcher(contents.fluid()).matches(), "a fluid's id is malformed");
      }
    }
  }
}
