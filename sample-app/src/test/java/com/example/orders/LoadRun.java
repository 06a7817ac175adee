package com.example.orders;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.orders.Wrk.Tally;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The measurement behind {@code scripts/load}. Its name keeps it out of the ordinary test run. */
class LoadRun {

    private static final String SEGMENT = "/api/segment/get/user";
    private static final String CONSTANT = "/constant";
    private static final int TURN_SECONDS = 3;

    private final LongStream.Builder ids = LongStream.builder();

    @TempDir
    Path folder;

    private Sample first;
    private Sample second;

    @Test
    void twoInstancesUnderLoadRepeatNothingThoughOneIsKilled() throws Exception {
        // The figures include real syncs to a real disk.
        System.clearProperty("servers.in-memory");
        try (SqlServer mysql = SqlServer.start(SqlServer.Kind.MYSQL)) {
            Database database = mysql.newDatabase();
            try (Sample a = Sample.onMySql(database, withConstantRoute());
                    Sample b = Sample.onMySql(database, withConstantRoute())) {
                first = a;
                second = b;
                inTurns(10);
                report("Steady", inTurns(8));
                report("One instance killed", Map.of(SEGMENT, withAKill(SEGMENT), CONSTANT, withAKill(CONSTANT)));
            }
        }
        long[] sorted = ids.build().sorted().toArray();
        long distinct = LongStream.of(sorted).distinct().count();
        System.out.printf("%,d IDs, %,d distinct%n", sorted.length, distinct);
        assertThat(distinct).isPositive().isEqualTo(sorted.length);
    }

    /** Launches the jar with the test classes beside its own, where its component scan finds {@link ConstantController}. */
    static List<String> withConstantRoute() throws URISyntaxException {
        URL classes =
                ConstantController.class.getProtectionDomain().getCodeSource().getLocation();
        return List.of(
                "-XX:+UseSerialGC",
                "-Xms512m",
                "-Xmx512m",
                "-Dloader.path=" + Path.of(classes.toURI()),
                "-cp",
                Sample.JAR,
                "org.springframework.boot.loader.launch.PropertiesLauncher");
    }

    /** Short turns, each route first in every other round, so that warm-up and noise treat both alike. */
    private Map<String, Tally> inTurns(int rounds) throws Exception {
        Map<String, Tally> tallies = Map.of(SEGMENT, new Tally(), CONSTANT, new Tally());
        for (int round = 0; round < rounds; round++) {
            for (String route : round % 2 == 0 ? List.of(SEGMENT, CONSTANT) : List.of(CONSTANT, SEGMENT)) {
                long start = System.nanoTime();
                List<Wrk> runs = List.of(load(first, route), load(second, route));
                SECONDS.sleep(TURN_SECONDS);
                finish(route, runs, tallies.get(route), start);
            }
        }
        return tallies;
    }

    /** While the second instance is away its connections go to the first, as behind a load balancer. */
    private Tally withAKill(String route) throws Exception {
        second.restart();
        inTurns(2);

        long start = System.nanoTime();
        List<Wrk> runs = new ArrayList<>(List.of(load(first, route), load(second, route)));
        SECONDS.sleep(3);
        second.kill();
        runs.get(1).interrupt();
        runs.add(load(first, route));
        second.restart();
        runs.get(2).interrupt();
        runs.add(load(second, route));
        NANOSECONDS.sleep(Math.max(SECONDS.toNanos(5), start + SECONDS.toNanos(30) - System.nanoTime()));
        Tally tally = new Tally();
        finish(route, runs, tally, start);
        return tally;
    }

    private Wrk load(Sample sample, String route) throws Exception {
        return new Wrk(sample.url(route), folder);
    }

    private void finish(String route, List<Wrk> runs, Tally tally, long start) throws Exception {
        for (Wrk run : runs) {
            run.interrupt();
        }
        tally.addTime(System.nanoTime() - start);
        for (Wrk run : runs) {
            List<String> bodies = run.addTo(tally);
            assertThat(bodies).as("replies to one wrk").isNotEmpty();
            if (route.equals(SEGMENT)) {
                bodies.forEach(id -> ids.add(Long.parseLong(id)));
            }
        }
    }

    private static void report(String title, Map<String, Tally> tallies) {
        double ratio = tallies.get(SEGMENT).perSecond() / tallies.get(CONSTANT).perSecond();
        System.out.printf(
                "%s%n  constant %s%n  segment  %s%n  ratio %.2f: the target of 0.9 is %s%n",
                title, tallies.get(CONSTANT), tallies.get(SEGMENT), ratio, ratio >= 0.9 ? "met" : "missed");
    }
}
