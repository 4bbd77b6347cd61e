package org.ndcl.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Times one row of a JMH benchmark, in a JVM of its own. */
final class JmhTimer {
  private JmhTimer() {}

  static Timing time(String benchmarkClass, Row row, DataFolder data) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(benchmarkClass)
            .param("row", row.name())
            .param("folder", data.path().toString())
            .forks(1)
            .mode(Mode.SampleTime)
            .timeUnit(TimeUnit.MILLISECONDS)
            .warmupIterations(Timing.WARM_UP_SECONDS)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(Timing.MEASURED_SECONDS)
            .measurementTime(TimeValue.seconds(1))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    Statistics calls = new Runner(options).runSingle().getPrimaryResult().getStatistics();
    return new Timing(calls.getPercentile(25), calls.getPercentile(50), calls.getPercentile(75));
  }
}
