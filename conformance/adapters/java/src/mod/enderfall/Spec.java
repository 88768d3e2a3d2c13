package mod.enderfall;

import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;

/**
 * What a block shows: its slots, its tanks with their capacities, and its animations. Names are
 * ASCII, so their natural order is the byte order of the wire. See docs/formats/enderfall.md.
 */
public record Spec(
    SortedSet<Integer> slots, SortedMap<String, Long> tanks, Set<String> animations) {}
