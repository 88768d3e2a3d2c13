package mod.mymod;

import static mod.mymod.Buf.readCount;
import static mod.mymod.Buf.readString;
import static mod.mymod.Buf.readVarInt;
import static mod.mymod.Buf.writeCount;
import static mod.mymod.Buf.writeString;
import static mod.mymod.Buf.writeVarInt;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The payload mymod:roar. Its pitch may be null. */
public record Roar(int entity, Mood mood, Float pitch, List<Offer> offers) {
  private static final int MAX_OFFERS = 16;
  private static final int MAX_ITEM = 32;

  /** On the wire, its ordinal. */
  public enum Mood {
    CALM, ANGRY, ASLEEP
  }

  /** Something for sale. */
  public record Offer(int price, String item) {
    /** Both directions come through here. */
    public Offer {
      if (!(price >= 1 && price <= 64)) {
        throw new IllegalArgumentException("a price is outside 1 to 64");
      }
    }
  }

  /** Reads the fields in order. */
  public static Roar read(DataInputStream in) throws IOException {
    int entity = readVarInt(in);
    Mood mood = Mood.values()[readVarInt(in)];
    Float pitch = in.readBoolean() ? in.readFloat() : null;
    var offers = new ArrayList<Offer>();
    for (int left = readCount(in, MAX_OFFERS); left > 0; left--) {
      offers.add(new Offer(readVarInt(in), readString(in, MAX_ITEM)));
    }
    return new Roar(entity, mood, pitch, offers);
  }

  /** Writes them in the same order. */
  public void write(DataOutputStream out) throws IOException {
    writeVarInt(entity, out);
    writeVarInt(mood.ordinal(), out);
    out.writeBoolean(pitch != null);
    if (pitch != null) {
      out.writeFloat(pitch);
    }
    writeCount(offers.size(), MAX_OFFERS, out);
    for (Offer offer : offers) {
      writeVarInt(offer.price(), out);
      writeString(offer.item(), MAX_ITEM, out);
    }
  }
}
