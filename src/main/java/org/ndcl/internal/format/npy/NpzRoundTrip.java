package org.ndcl.internal.format.npy;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.ndcl.NdArray;
import org.ndcl.internal.text.Quoted;

/**
 * Refuses a save that would lose the entries that a load leaves out. They are not carried over,
 * because labels that do not match the saved arrays would be a silent error too.
 */
public final class NpzRoundTrip {
  private static final int MAX_NAMES_SHOWN = 5;

  private NpzRoundTrip() {}

  /** The target is a regular file, or absent. Messages give the fault alone. */
  public static void requireNoLoss(Path target, Map<String, NdArray> arrays) throws IOException {
    // The map is usually an edited copy of the loaded one, so only the file knows what it lacks.
    requireNoLoss(target, arrays.keySet());
    requireNoLoss(arrays);
  }

  /** For a save that writes entries of these names. */
  public static void requireNoLoss(Path target, Set<String> names) throws IOException {
    List<String> deleted =
        unsupportedEntries(target).stream().filter(name -> !names.contains(name)).toList();
    if (!deleted.isEmpty()) {
      throw new IOException(
          ("replacing it would delete entries that ndcl cannot read: " + quoted(deleted))
              + "; save to another path, or delete the file first");
    }
  }

  /** For a target that replaces nothing. */
  public static void requireNoLoss(Map<String, NdArray> arrays) throws IOException {
    if (arrays instanceof NpzArrays loaded && !loaded.unsupported().isEmpty()) {
      throw new IOException(
          "it would lack entries of the loaded archive that ndcl cannot read: "
              + quoted(loaded.unsupported())
              + "; to leave them out, save new LinkedHashMap<>(arrays)");
    }
  }

  private static List<String> unsupportedEntries(Path target) {
    try {
      return NpzReader.unsupportedEntries(target);
    } catch (IOException unloadable) {
      // No map can have come from a file that does not load, so replacing it is no round trip.
      return List.of();
    }
  }

  private static String quoted(List<String> names) {
    String shown = names.stream().limit(MAX_NAMES_SHOWN).map(Quoted::text).collect(joining(", "));
    int more = names.size() - MAX_NAMES_SHOWN;
    return more > 0 ? shown + " and " + more + " more" : shown;
  }
}
