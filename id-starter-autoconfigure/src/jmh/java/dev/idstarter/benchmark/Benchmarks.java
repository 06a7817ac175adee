package dev.idstarter.benchmark;

import dev.idstarter.testservers.SqlServer;
import java.io.IOException;
import java.util.Set;
import org.openjdk.jmh.runner.RunnerException;

/** Starts a MySQL and runs the measurements whose names match the first argument, for as many rounds as the second. */
public final class Benchmarks {

    private Benchmarks() {}

    public static void main(String[] args) throws RunnerException, IOException, InterruptedException {
        String only = args[0];
        StringBuilder report = new StringBuilder("\n");
        // The binary log is on, as in a MySQL 8.4 that nobody has tuned.
        try (SqlServer mysql = SqlServer.start(SqlServer.Kind.MYSQL, "--log-bin=binlog")) {
            if (!Set.of("bulk", "latency", "remote", "rows", "scale", "scope-memory", "scope-speed", "series")
                    .contains(only)) {
                report.append(Throughput.measure(mysql.newDatabase(), only, Integer.parseInt(args[1])));
            }
            if ("bulk".matches(only)) {
                report.append(BulkInserts.measure(mysql));
                try (SqlServer postgres = SqlServer.start(SqlServer.Kind.POSTGRESQL)) {
                    report.append(BulkInserts.measure(postgres));
                }
            }
            if ("latency".matches(only)) {
                report.append(Latency.measure(mysql.newDatabase()));
            }
            if ("remote".matches(only)) {
                report.append(Remote.measure(mysql.newDatabase(), Integer.parseInt(args[1])));
            }
            if ("rows".matches(only)) {
                report.append(Rows.measure(mysql));
            }
            if ("scale".matches(only)) {
                report.append(Scale.measure(mysql));
            }
            if ("scope-memory".matches(only)) {
                ScopeFormatMeasurements.memory(mysql);
            }
            if ("scope-speed".matches(only)) {
                ScopeFormatMeasurements.speed(mysql, Integer.parseInt(args[1]));
            }
            if ("series".matches(only)) {
                SeriesMeasurements.print(mysql, Integer.parseInt(args[1]));
            }
        }
        System.out.println(report);
    }
}
