package adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;

/** Answers one JSON request a line. See docs/contract.md. */
public final class Main {
  private record Request(
      String op,
      String codec,
      String machine,
      Subjects.Context context,
      byte[] hex,
      JsonElement value,
      List<JsonObject> steps) {}

  private static final Map<String, String> SKIP = Map.of("skip", "not in Subjects.java");

  private Main() {}

  /** Serves requests until standard input ends. */
  public static void main(String[] args) throws IOException {
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var replies = new PrintWriter(System.out, true, UTF_8);
    // What a mod prints would be taken for a reply. The runner shows this stream with a failure.
    System.setOut(System.err);
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      replies.println(Json.GSON.toJson(reply(line)));
    }
  }

  /** Any exception is a refusal. An Error, such as running out of memory, is left to crash. */
  private static Map<String, ?> reply(String line) {
    try {
      return answer(Json.GSON.fromJson(line, Request.class));
    } catch (IOException | RuntimeException refusal) {
      refusal.printStackTrace();
      return Map.of("error", refusal.toString());
    }
  }

  private static Map<String, ?> answer(Request request) throws IOException {
    Subjects.Context context =
        request.context() != null
            ? request.context()
            : Json.GSON.fromJson("{}", Subjects.Context.class);
    return switch (request.op()) {
      case "decode" -> decode(Subjects.codec(request.codec(), context), request.hex());
      case "encode" -> encode(Subjects.codec(request.codec(), context), request.value());
      case "replay" -> replay(Subjects.machine(request.machine(), context), request.steps());
      case "compute" -> SKIP;
      default -> Map.of("error", "no operation is named " + request.op());
    };
  }

  private static Map<String, ?> decode(Codec<?> codec, byte[] bytes) throws IOException {
    return codec == null ? SKIP : Map.of("value", codec.decode(bytes));
  }

  private static Map<String, ?> encode(Codec<?> codec, JsonElement value) throws IOException {
    return codec == null ? SKIP : Map.of("hex", codec.encode(value));
  }

  private static Map<String, ?> replay(Machine machine, List<JsonObject> actions) {
    return machine == null ? SKIP : Map.of("steps", actions.stream().map(machine::step).toList());
  }
}
