package org.ndcl.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Answers the commands that {@code workers.py} describes, for one library.
 *
 * <p>This is a plain loop rather than JMH, so that every library in either language is timed in the
 * same way, and in turns. What JMH guards against is covered: the caller warms the work up until it
 * is steady and compiled, and no call is dead code, since each one allocates, counts or publishes
 * its result.
 */
final class Worker {
  private Worker() {}

  static void serve(Library library) throws IOException {
    PrintStream replies = System.out;
    System.setOut(System.err);
    var commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      List<String> reply = new ArrayList<>(List.of("ok"));
      try {
        reply.addAll(answer(library, line.split("\t")));
      } catch (IOException | RuntimeException failure) {
        failure.printStackTrace();
        reply.set(0, "failed");
      }
      replies.println(String.join("\t", reply));
    }
  }

  private static List<String> answer(Library library, String[] words) throws IOException {
    return switch (words[0]) {
      case "version" -> List.of(library.version());
      case "load" -> {
        List<Path> inputs = new ArrayList<>();
        for (int i = 2; i < words.length; i++) {
          inputs.add(Path.of(words[i]));
        }
        library.load(words[1], inputs);
        yield List.of();
      }
      case "slice" -> {
        library.slice();
        yield List.of();
      }
      case "save" -> List.of(library.save(Path.of(words[1])) ? "C" : "other");
      case "time" -> time(library, Double.parseDouble(words[1]), Integer.parseInt(words[2]));
      case "settle" -> {
        library.settle();
        yield List.of();
      }
      case "peak" -> {
        library.run();
        yield List.of(Long.toString(library.peakBytes()));
      }
      case "drop" -> {
        library.drop();
        yield List.of();
      }
      case "retain" -> {
        Neighbours.retain(Integer.parseInt(words[1]));
        yield List.of();
      }
      case "fork" -> {
        Neighbours.fork(library.fork());
        yield List.of();
      }
      case "join" -> List.of(Long.toString(Neighbours.join()));
      default -> throw new IllegalArgumentException("no command is called " + words[0]);
    };
  }

  private static List<String> time(Library library, double seconds, int batch) {
    List<String> samples = new ArrayList<>();
    long deadline = System.nanoTime() + (long) (seconds * 1e9);
    do {
      samples.add(Double.toString(nanosOf(library, batch) / 1e9 / batch));
    } while (System.nanoTime() < deadline);
    return samples;
  }

  private static long nanosOf(Library library, int calls) {
    long start = System.nanoTime();
    for (int call = 0; call < calls; call++) {
      library.run();
    }
    return System.nanoTime() - start;
  }
}
