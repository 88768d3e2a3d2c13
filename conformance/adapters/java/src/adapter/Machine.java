package adapter;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Something with state: its actions by name, and a way to see it. */
record Machine(Map<String, Action> actions, Supplier<Object> state) {
  /** Acts on the machine, or throws to refuse. */
  interface Action {
    void run(JsonElement argument) throws IOException;
  }

  /** Takes a message, or throws to refuse it. */
  interface Receiver<T> {
    void receive(T holder, byte[] message) throws IOException;
  }

  /** One whose only action is to receive a message. */
  static <T> Machine of(T holder, Receiver<T> receiver, Function<T, Object> state) {
    Action receive = hex -> receiver.receive(holder, Json.bytes(hex));
    return new Machine(Map.of("receive", receive), () -> state.apply(holder));
  }

  /** What became of one action. */
  record Step(boolean accepted, JsonElement state) {}

  /** Does an action, which is an object whose one key is its name. */
  Step step(JsonObject request) {
    String name = String.join(", ", request.keySet());
    Action action = actions.get(name);
    if (action == null) {
      throw new JsonParseException("no action is named " + name);
    }
    boolean accepted = true;
    try {
      action.run(request.get(name));
    } catch (IOException | RuntimeException refusal) {
      refusal.printStackTrace();
      accepted = false;
    }
    // As JSON at once, since the next action may change the state in place.
    return new Step(accepted, Json.GSON.toJsonTree(state.get()));
  }
}
