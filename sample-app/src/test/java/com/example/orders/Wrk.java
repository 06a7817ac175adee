package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.testservers.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One running {@code wrk} with 32 connections to one URL. */
final class Wrk {

    /** What any number of runs have recorded. */
    static final class Tally {

        private final Map<Long, Long> latencies = new TreeMap<>();
        private long replies;
        private long failures;
        private double seconds;

        void addTime(long nanos) {
            seconds += (double) nanos / 1e9;
        }

        double perSecond() {
            return (double) replies / seconds;
        }

        private double p99Millis() {
            long beyond = latencies.values().stream().mapToLong(n -> n).sum() * 99 / 100;
            for (Map.Entry<Long, Long> latency : latencies.entrySet()) {
                beyond -= latency.getValue();
                if (beyond < 0) {
                    return (double) latency.getKey() / 1000;
                }
            }
            throw new IllegalStateException("No request was answered");
        }

        @Override
        public String toString() {
            return "%,7.0f requests/s   p99 %6.1f ms   %d refused or timed out   in %.0f s"
                    .formatted(perSecond(), p99Millis(), failures, seconds);
        }
    }

    private final String name;
    private final Process process;

    /** Runs until it is stopped, and for two minutes at most. Its files go into the folder. */
    Wrk(String url, Path folder) throws IOException {
        name = Files.createTempFile(folder, "wrk", "").toString();
        String wrk = Programs.require("wrk").toString();
        process = new ProcessBuilder(
                        wrk,
                        "-t1",
                        "-c32",
                        "-d120s",
                        "--timeout",
                        "5s",
                        "-s",
                        "src/test/resources/record.lua",
                        url,
                        name)
                .redirectErrorStream(true)
                .redirectOutput(Path.of(name).toFile())
                .start();
    }

    /** Tells wrk to stop and report. It does that on SIGINT, and {@link Process#destroy()} sends SIGTERM. */
    void interrupt() throws IOException, InterruptedException {
        if (process.isAlive()) {
            new ProcessBuilder("sh", "-c", "kill -s INT " + process.pid())
                    .start()
                    .waitFor();
        }
    }

    /** Waits for the run's end, adds it to the tally, and returns the bodies of its successful replies. */
    List<String> addTo(Tally tally) throws IOException, InterruptedException {
        assertThat(process.waitFor()).as(Files.readString(Path.of(name))).isZero();
        for (String line : Files.readAllLines(Path.of(name + ".latencies"))) {
            String[] pair = line.split(" ", 2);
            tally.latencies.merge(Long.valueOf(pair[0]), Long.valueOf(pair[1]), Long::sum);
        }
        List<String> bodies = Files.readAllLines(Path.of(name + ".bodies"));
        String[] summary = Files.readString(Path.of(name + ".summary")).split(" ", 2);
        long failures = Long.parseLong(summary[1]);
        assertThat(bodies.size() + failures)
                .as("every reply is recorded")
                .isGreaterThanOrEqualTo(Long.parseLong(summary[0]));
        tally.replies += bodies.size();
        tally.failures += failures;
        return bodies;
    }
}
