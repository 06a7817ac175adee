package dev.idstarter.benchmark;

import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdSeries;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * A gapless series beside a hand-written counter, and what a million scopes cost. The two sides of a
 * ratio take short turns, so that a slow moment of the disk falls on both.
 */
final class SeriesMeasurements {

    static final int TURNS_PER_ROUND = 10;

    private static final int WARM_UP_TURNS = 20;
    private static final Duration TURN = Duration.ofMillis(500);
    private static final Duration CHECKS = Duration.ofSeconds(1);

    /** Calls a second, and the spread of their ratio over the rounds. */
    record Race(double first, double second, DoubleSummaryStatistics ratios) {}

    private SeriesMeasurements() {}

    static void print(SqlServer mysql, int rounds) throws InterruptedException {
        int turns = rounds * TURNS_PER_ROUND;
        try (SqlBackend store = SqlBackend.on(mysql.newDatabase())) {
            gapless(store, turns);
        }
        try (SqlBackend fewer = SqlBackend.on(mysql.newDatabase());
                SqlBackend more = SqlBackend.on(mysql.newDatabase())) {
            scopes(fewer, more, turns);
        }
    }

    private static void gapless(SqlBackend store, int turns) {
        HikariDataSource pool = store.pool();
        pool.setMaximumPoolSize(32);
        Node node = store.node()
                .bean("dataSource", DataSource.class, () -> pool)
                .bean("transactionManager", JdbcTransactionManager.class, () -> new JdbcTransactionManager(pool))
                .tag("t", "strategy=series", "gapless=true", "scope=tenant", "format={tenant}/{number:9}")
                .start();
        IdSeries series = (IdSeries) node.tag("t");
        JdbcTemplate jdbc = new JdbcTemplate(pool);
        TransactionTemplate transactions =
                new TransactionTemplate(node.context().getBean(JdbcTransactionManager.class));
        TransactionTemplate unwatched = new TransactionTemplate(new JdbcTransactionManager(pool));
        fill(store, 1000);
        jdbc.execute(
                "CREATE TABLE by_hand (PRIMARY KEY (tenant)) SELECT scope_key AS tenant, last_number FROM id_series");
        LongAdder calls = new LongAdder();
        Function<String, String> ours = tenant -> series.in(tenant).nextString();
        Function<String, String> byHand = tenant -> {
            long next = 1
                    + jdbc.queryForObject(
                            "SELECT last_number FROM by_hand WHERE tenant = ? FOR UPDATE", Long.class, tenant);
            jdbc.update("UPDATE by_hand SET last_number = ? WHERE tenant = ?", next, tenant);
            return tenant + "/" + next;
        };
        boolean warm = false;
        for (int callers : new int[] {32, 1}) {
            for (int scopes : new int[] {1000, 1}) {
                Runnable first = () -> {
                    transactions.execute(status -> ours.apply(anyOf(scopes)));
                    calls.increment();
                };
                Runnable second = () -> unwatched.execute(status -> byHand.apply(anyOf(scopes)));
                if (!warm) {
                    race(WARM_UP_TURNS, callers, first, second);
                    warm = true;
                }
                Race race = race(turns, callers, first, second);
                double times = race.first() / race.second();
                System.out.printf(
                        "Gapless, %2d callers, %,5d series: %,6.0f / %,6.0f by hand = %.2f (rounds %.2f to %.2f), target 0.90: %s%n",
                        callers,
                        scopes,
                        race.first(),
                        race.second(),
                        times,
                        race.ratios().getMin(),
                        race.ratios().getMax(),
                        times >= 0.9 ? "met" : "MISSED");
            }
        }
        long counted = jdbc.queryForObject("SELECT SUM(last_number) FROM id_series", Long.class);
        if (counted != calls.sum()) {
            throw new AssertionError(calls.sum() + " calls moved the counters by " + counted);
        }
    }

    /** Not gapless, since only such a series remembers or checks anything. */
    private static void scopes(SqlBackend fewer, SqlBackend more, int turns) throws InterruptedException {
        start(fewer).close();
        start(more).close();
        fill(fewer, 100_000);
        fill(more, 1_000_000);
        // The first weighing also sees what the earlier measurements leave to be freed, so it is repeated.
        weigh(fewer, 100_000);
        weigh(fewer, 100_000);
        weigh(more, 1_000_000);
        IdSeries small = (IdSeries) start(fewer).tag("t");
        IdSeries large = (IdSeries) start(more).tag("t");
        Race race = race(
                turns,
                1,
                () -> small.in(anyOf(100_000)).nextLong(),
                () -> large.in(anyOf(1_000_000)).nextLong());
        double times = race.first() / race.second();
        System.out.printf(
                "A call: %.2f ms at 100,000 scopes, %.2f ms at 1,000,000 = %.2f (rounds %.2f to %.2f), target 1.30: %s%n",
                1000 / race.first(),
                1000 / race.second(),
                times,
                race.ratios().getMin(),
                race.ratios().getMax(),
                times <= 1.3 ? "met" : "MISSED");
    }

    private static Node start(SqlBackend store) {
        return store.node()
                .with("verify-interval=" + CHECKS.toMillis() + "ms")
                .tag("t", "strategy=series", "scope=tenant")
                .start();
    }

    /** The node first uses more scopes than it remembers. */
    private static void weigh(SqlBackend store, int scopes) throws InterruptedException {
        long before = heap();
        long began = System.nanoTime();
        try (Node node = start(store)) {
            long millis = (System.nanoTime() - began) / 1_000_000;
            IdSeries series = (IdSeries) node.tag("t");
            together(
                    4,
                    caller -> times(3000, () -> series.in(anyOf(scopes)).nextLong())
                            .size());
            long heap = heap() - before;
            long statements = status(store, "Questions");
            long rows = status(store, "Innodb_rows_read");
            Thread.sleep(CHECKS.toMillis() * 4);
            System.out.printf(
                    "%,9d scopes: start-up %,d ms, heap %,d KB, each idle check %d statements and %d rows%n",
                    scopes,
                    millis,
                    heap / 1024,
                    (status(store, "Questions") - statements) / 4,
                    (status(store, "Innodb_rows_read") - rows) / 4);
        }
    }

    static long heap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static long status(SqlBackend store, String name) {
        return store.sql().queryForObject("SHOW GLOBAL STATUS LIKE '" + name + "'", (row, i) -> row.getLong(2));
    }

    /** Scopes are numbers of equal length, so that they are inserted in the order of the key. */
    private static void fill(SqlBackend store, int scopes) {
        store.sql().execute("SET SESSION cte_max_recursion_depth = " + scopes);
        store.sql()
                .update(
                        "INSERT INTO id_series WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?)"
                                + " SELECT 't', 1000000 + i, '1970-01-01', 0 FROM n",
                        scopes);
    }

    static String anyOf(int scopes) {
        return String.valueOf(1_000_000 + ThreadLocalRandom.current().nextInt(scopes));
    }

    static Race race(int rounds, int callers, Runnable first, Runnable second) {
        double[] sums = new double[2];
        DoubleSummaryStatistics ratios = new DoubleSummaryStatistics();
        for (int round = 0; round < rounds; round++) {
            double[] rates = new double[2];
            for (int side : new int[] {round % 2, 1 - round % 2}) {
                rates[side] = rate(callers, side == 0 ? first : second);
                sums[side] += rates[side];
            }
            ratios.accept(rates[0] / rates[1]);
        }
        return new Race(sums[0] / rounds, sums[1] / rounds, ratios);
    }

    private static double rate(int callers, Runnable call) {
        LongAdder calls = new LongAdder();
        long began = System.nanoTime();
        together(callers, caller -> {
            while (System.nanoTime() - began < TURN.toNanos()) {
                call.run();
                calls.increment();
            }
            return true;
        });
        return calls.sum() * 1e9 / (System.nanoTime() - began);
    }
}
