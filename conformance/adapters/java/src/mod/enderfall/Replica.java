package mod.enderfall;

import java.io.IOException;
import mod.Wire;

/** A client's copy of what a block shows. */
public final class Replica {
  /** The game's decoder of item stacks, which may fail on any of them. */
  public interface ItemDecoder {
    void decode(byte[] stack) throws IOException;
  }

  private final Spec spec;
  private final int protocol;
  private final ItemDecoder itemDecoder;
  private Snapshot shown;

  /** Starts with nothing shown. */
  public Replica(Spec spec, int protocol, ItemDecoder itemDecoder) {
    this.spec = spec;
    this.protocol = protocol;
    this.itemDecoder = itemDecoder;
  }

  /** The last good snapshot, or null before the first. */
  public Snapshot shown() {
    return shown;
  }

  /** Takes an update tag whole, or throws and changes nothing. */
  public void receive(byte[] tag) throws IOException {
    Snapshot next = Wire.decode(tag, in -> Snapshot.read(spec, protocol, in));
    if (next == null) {
      return;
    }
    for (Items.Item item : next.items()) {
      if (item.stack().length > 0) {
        itemDecoder.decode(item.stack());
      }
    }
    shown = next;
  }
}
