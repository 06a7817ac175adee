package dev.idstarter.benchmark;

import dev.idstarter.testservers.Database;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * One run of all contenders, and the ratios within it. It goes in rounds of one fork each, so that a slow minute of the
 * machine or its disk falls on both sides of a ratio.
 */
final class Throughput {

    private record Ratio(String ours, String peer, double target) {}

    private static final List<Ratio> RATIOS = List.of(
            new Ratio("long1Ours", "long1CosId", 1.3),
            new Ratio("long1Ours", "long1Atomic", 0.85),
            new Ratio("long2Ours", "long2CosId", 2.5),
            new Ratio("long2PerThread", "long2CosId", 8),
            new Ratio("string1Ours", "string1CosId", 4),
            new Ratio("string2Ours", "string2Least", 0.85),
            new Ratio("sharded64Ours", "sharded64Function", 10),
            new Ratio("sharded1Ours", "sharded1Function", 0.85),
            new Ratio("snowflakeWide1Ours", "snowflakeWide1CosId", 1.0),
            new Ratio("snowflakeWide2Ours", "snowflakeWide2CosId", 1.5),
            new Ratio("publicEncodeOurs", "publicEncodeSqids", 2),
            new Ratio("publicDecodeOurs", "publicDecodeSqids", 2));

    /** What twelve sequence bits allow in a second, and the share of it that the default layout must reach. */
    private static final double SNOWFLAKE_CEILING = 4_096_000;

    private static final double SNOWFLAKE_TARGET = 0.98;

    private Throughput() {}

    static String measure(Database database, String only, int roundCount) throws RunnerException {
        Options round = new OptionsBuilder()
                .include("Benchmark\\.(" + only + ")")
                .forks(1)
                .jvmArgs(Contender.options(database))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .build();
        Map<String, List<BenchmarkResult>> results = new TreeMap<>();
        for (int i = 0; i < roundCount; i++) {
            for (RunResult result : new Runner(round).run()) {
                results.computeIfAbsent(result.getPrimaryResult().getLabel(), name -> new ArrayList<>())
                        .addAll(result.getBenchmarkResults());
            }
        }
        StringBuilder report = new StringBuilder();
        results.forEach((name, rounds) -> {
            RunResult all = merged(rounds);
            Result<?> score = all.getPrimaryResult();
            report.append("%-19s %,14.0f +- %,12.0f IDs/s %10.3f bytes/ID%n"
                    .formatted(name, score.getScore(), score.getScoreError(), bytesPerId(all)));
        });
        for (Ratio ratio : RATIOS) {
            if (results.containsKey(ratio.ours()) && results.containsKey(ratio.peer())) {
                report.append(compare(ratio, results.get(ratio.ours()), results.get(ratio.peer())));
            }
        }
        if (results.containsKey("snowflakeOurs")) {
            double share = score(results.get("snowflakeOurs")) / SNOWFLAKE_CEILING;
            report.append("snowflakeOurs / its ceiling %.3f, target %.2f: %s%n"
                    .formatted(share, SNOWFLAKE_TARGET, share >= SNOWFLAKE_TARGET ? "met" : "MISSED"));
        }
        return report.toString();
    }

    private static String compare(Ratio ratio, List<BenchmarkResult> ours, List<BenchmarkResult> peer) {
        double times = score(ours) / score(peer);
        DoubleSummaryStatistics rounds = IntStream.range(0, ours.size())
                .mapToDouble(i -> score(List.of(ours.get(i))) / score(List.of(peer.get(i))))
                .summaryStatistics();
        return "%-16s / %-17s %6.2f (rounds %5.2f to %5.2f), target %.2f: %s%n"
                .formatted(
                        ratio.ours(),
                        ratio.peer(),
                        times,
                        rounds.getMin(),
                        rounds.getMax(),
                        ratio.target(),
                        times >= ratio.target() ? "met" : "MISSED");
    }

    private static double score(List<BenchmarkResult> forks) {
        return merged(forks).getPrimaryResult().getScore();
    }

    private static RunResult merged(List<BenchmarkResult> forks) {
        return new RunResult(forks.get(0).getParams(), forks);
    }

    /** The median iteration, since each fork's last one includes the check that IDs are distinct. */
    private static double bytesPerId(RunResult result) {
        return result.getSecondaryResults()
                .get("gc.alloc.rate.norm")
                .getStatistics()
                .getPercentile(50);
    }
}
