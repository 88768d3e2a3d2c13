package mod.enderfall;

import static mod.Wire.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** A block's animation, whose stop is null while it runs. An idle block has null for all of it. */
public record Animation(String name, long startTick, Long stopTick) {
  private static final String NO_MAGIC = "";
  private static final long NO_STOP = -1;

  /** Reads an animation, or null. */
  public static Animation read(Spec spec, DataInputStream in) throws IOException {
    Fields.readHeader(NO_MAGIC, in);
    int present = in.readUnsignedByte();
    require(present <= 1, "the flag is neither 0 nor 1");
    if (present == 0) {
      return null;
    }
    String name = Fields.readName(in);
    long start = in.readLong();
    long stop = in.readLong();
    var animation = new Animation(name, start, stop == NO_STOP ? null : stop);
    animation.check(spec);
    return animation;
  }

  /** Writes an animation, or null. */
  public static void write(Spec spec, Animation animation, DataOutputStream out)
      throws IOException {
    Fields.writeHeader(NO_MAGIC, out);
    out.writeBoolean(animation != null);
    if (animation != null) {
      animation.check(spec);
      Fields.writeName(animation.name, out);
      out.writeLong(animation.startTick);
      out.writeLong(animation.stopTick == null ? NO_STOP : animation.stopTick);
    }
  }

  private void check(Spec spec) throws IOException {
    require(spec.animations().contains(name), "the animation is not declared");
    require(startTick >= 0, "the start is negative");
    require(stopTick == null || stopTick >= startTick, "the stop is before the start");
  }
}
