package mod.mymod;

import java.io.IOException;
import mod.Wire;

/** What a client keeps of the roars: the last good one. */
public final class Roaring {
  private Roar last;

  /** Replaces it only once the whole payload has been read. */
  public void receive(byte[] payload) throws IOException {
    last = Wire.decode(payload, Roar::read);
  }

  public Roar last() {
    return last;
  }
}
