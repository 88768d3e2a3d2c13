package mod;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** The jump key of the player who carries an Aerbunny. See docs/formats/osl.md. */
public record Jump(boolean jumping) {
  public static Jump read(DataInputStream in) throws IOException {
    return new Jump(in.readBoolean());
  }

  public void write(DataOutputStream out) throws IOException {
    out.writeBoolean(jumping);
  }
}
