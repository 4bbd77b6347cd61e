package org.ndcl.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Times one row in NumPy, whose script also writes the row's expected result. */
record NumpyTimer(String python, String script) {
  Timing time(Row row, DataFolder data) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(python, script, row.label()));
    command.add(Integer.toString(Timing.WARM_UP_SECONDS));
    command.add(Integer.toString(Timing.MEASURED_SECONDS));
    command.add(data.expectedFile(row).toString());
    data.inputFiles(row).forEach(file -> command.add(file.toString()));

    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(script + " failed on " + row.label());
    }
    double[] quartiles =
        Arrays.stream(output.strip().split(" ")).mapToDouble(Double::parseDouble).toArray();
    return new Timing(quartiles[0], quartiles[1], quartiles[2]);
  }
}
