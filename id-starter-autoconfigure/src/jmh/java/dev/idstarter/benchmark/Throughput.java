package dev.idstarter.benchmark;

import dev.idstarter.testservers.Database;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** One JMH run of all contenders, and the ratios within it. */
final class Throughput {

    private record Ratio(String ours, String peer, double target) {}

    private static final List<Ratio> RATIOS = List.of(
            new Ratio("long1Ours", "long1CosId", 1.3),
            new Ratio("long1Ours", "long1Atomic", 0.85),
            new Ratio("long2Ours", "long2CosId", 2.5),
            new Ratio("long2PerThread", "long2CosId", 8),
            new Ratio("string1Ours", "string1CosId", 5),
            new Ratio("string2Ours", "string2CosId", 4),
            new Ratio("sharded64Ours", "sharded64Function", 10),
            new Ratio("sharded1Ours", "sharded1Function", 0.75));

    private Throughput() {}

    static String measure(Database database, String only, int forks) throws RunnerException {
        Map<String, RunResult> results = new TreeMap<>();
        new Runner(new OptionsBuilder()
                        .include("Benchmark\\.(" + only + ")")
                        .forks(forks)
                        .jvmArgs(Contender.options(database))
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .build())
                .run()
                .forEach(result -> results.put(result.getPrimaryResult().getLabel(), result));
        StringBuilder report = new StringBuilder();
        results.forEach((name, result) -> {
            Result<?> score = result.getPrimaryResult();
            report.append("%-18s %,14.0f +- %,12.0f IDs/s %10.3f bytes/ID%n"
                    .formatted(name, score.getScore(), score.getScoreError(), bytesPerId(result)));
        });
        for (Ratio ratio : RATIOS) {
            if (results.containsKey(ratio.ours()) && results.containsKey(ratio.peer())) {
                double times = results.get(ratio.ours()).getPrimaryResult().getScore()
                        / results.get(ratio.peer()).getPrimaryResult().getScore();
                report.append("%-16s / %-17s %6.2f, target %.2f: %s%n"
                        .formatted(
                                ratio.ours(),
                                ratio.peer(),
                                times,
                                ratio.target(),
                                times >= ratio.target() ? "met" : "MISSED"));
            }
        }
        return report.toString();
    }

    /** The median iteration, since each fork's last one includes the check that IDs are distinct. */
    private static double bytesPerId(RunResult result) {
        return result.getSecondaryResults()
                .get("gc.alloc.rate.norm")
                .getStatistics()
                .getPercentile(50);
    }
}
