package adapter;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.function.Supplier;

/** Something with state: a way to act on it, and a way to see it. */
record Machine(Actor actor, Supplier<Object> state) {
  /** Does an action, or throws to refuse it. */
  interface Actor {
    void act(JsonObject action) throws IOException;
  }
}
