package adapter;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import mod.EffectState;
import mod.Jump;
import mod.SpawnMob;
import mod.Tracker;
import mod.Wire;
import mod.enderfall.Animation;
import mod.enderfall.Items;
import mod.enderfall.Replica;
import mod.enderfall.Snapshot;
import mod.enderfall.Spec;
import mod.enderfall.Tanks;
import mod.mymod.Moa;
import mod.mymod.Roar;
import mod.mymod.Roaring;
import mod.mymod.Tame;

/** Which code answers for which subject. This is the file to edit. Null skips a subject. */
final class Subjects {
  /** The keys of a request's context that these subjects use. */
  record Context(Spec spec, Integer protocol, List<byte[]> refusedStacks) {
    @Override
    public Spec spec() {
      return Objects.requireNonNull(spec, "the context needs a spec");
    }

    @Override
    public Integer protocol() {
      return Objects.requireNonNull(protocol, "the context needs a protocol");
    }
  }

  private Subjects() {}

  static Codec<?> codec(String name, Context context) {
    return switch (name) {
      case "mymod/roar" -> Codec.of(Roar.class, Roar::read, Roar::write);
      case "mymod/tame" -> Codec.of(Tame.class, Tame::read, Tame::write);
      case "aerbunny/jump" -> Codec.of(Jump.class, Jump::read, Jump::write);
      case "beta/tracker" -> Codec.listOf(Tracker.Entry.class, Tracker::read, Tracker::write);
      case "retroapi/spawn-mob" -> Codec.of(SpawnMob.class, SpawnMob::read, SpawnMob::write);
      case "dragons/effect-state" -> Codec.of(
          EffectState.class, EffectState::read, EffectState::write);
      case "enderfall/items" -> Codec.listOf(
          Items.Item.class,
          in -> Items.read(context.spec(), in),
          (items, out) -> Items.write(context.spec(), items, out));
      case "enderfall/tanks" -> Codec.listOf(
          Tanks.Tank.class,
          in -> Tanks.read(context.spec(), in),
          (tanks, out) -> Tanks.write(context.spec(), tanks, out));
      case "enderfall/animation" -> Codec.of(
          Animation.class,
          in -> Animation.read(context.spec(), in),
          (animation, out) -> Animation.write(context.spec(), animation, out));
      case "enderfall/snapshot" -> Codec.of(
          Snapshot.class,
          in -> Snapshot.read(context.spec(), context.protocol(), in),
          (snapshot, out) -> Snapshot.write(context.spec(), context.protocol(), snapshot, out));
      default -> null;
    };
  }

  static Machine machine(String name, Context context) {
    return switch (name) {
      case "mymod/roar-replica" -> Machine.of(new Roaring(), Roaring::receive, Roaring::last);
      case "mymod/moa" -> Machine.of(new Moa(), Moa::receive, Moa::values);
      case "enderfall/replica" -> replica(context);
      default -> null;
    };
  }

  private static Machine replica(Context context) {
    List<byte[]> refused = context.refusedStacks() == null ? List.of() : context.refusedStacks();
    Replica.ItemDecoder itemDecoder =
        stack -> Wire.require(
            refused.stream().noneMatch(it -> Arrays.equals(it, stack)), "a stack is malformed");
    var replica = new Replica(context.spec(), context.protocol(), itemDecoder);
    return Machine.of(replica, Replica::receive, Replica::shown);
  }
}
