package dev.idstarter.benchmark;

import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdSeries;
import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesFormat;
import dev.idstarter.benchmark.SeriesMeasurements.Race;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What a format per scope costs in time and memory, and what an audit does. Every tenant has a template of its own. */
final class ScopeFormatMeasurements {

    private static final int TENANTS = 1000;

    /** A node with the tag {@code own}, whose tenants have formats, and the tag {@code plain} without scope-formats. */
    private record Service(Node node, boolean gapless, TransactionTemplate transactions) implements AutoCloseable {

        static Service start(SqlBackend store, boolean gapless, int connections) {
            HikariDataSource pool = store.pool();
            pool.setMaximumPoolSize(connections);
            String[] both = {"strategy=series", "gapless=" + gapless, "scope=tenant"};
            Node node = store.node()
                    .with("timeout=30s")
                    .bean("dataSource", DataSource.class, () -> pool)
                    .bean("transactionManager", JdbcTransactionManager.class, () -> new JdbcTransactionManager(pool))
                    .tag("plain", both)
                    .tag("plain", "format=P{yyyy}-{number:9}")
                    .tag("own", both)
                    .tag("own", "format=O{yyyy}-{number:9}", "scope-formats=true")
                    .start();
            return new Service(
                    node, gapless, new TransactionTemplate(node.context().getBean(JdbcTransactionManager.class)));
        }

        IdSeries series(String tag, String tenant) {
            return ((IdSeries) node.tag(tag)).in(tenant);
        }

        void run(Runnable work) {
            if (gapless) {
                transactions.executeWithoutResult(status -> work.run());
            } else {
                work.run();
            }
        }

        void take(String tag, String tenant) {
            String id = series(tag, tenant).nextString();
            if (tag.equals("own") && !id.startsWith("T" + tenant)) {
                throw new AssertionError("Tenant " + tenant + " got " + id);
            }
        }

        @Override
        public void close() {
            node.close();
        }
    }

    private ScopeFormatMeasurements() {}

    static void speed(SqlServer mysql, int rounds) {
        for (boolean gapless : new boolean[] {true, false}) {
            try (SqlBackend store = withTenants(mysql, gapless, TENANTS)) {
                speed(store, gapless, rounds * SeriesMeasurements.TURNS_PER_ROUND);
            }
        }
    }

    static void memory(SqlServer mysql) {
        for (boolean gapless : new boolean[] {true, false}) {
            for (int tenants : new int[] {TENANTS, 100_000}) {
                try (SqlBackend store = withTenants(mysql, gapless, tenants)) {
                    weigh(store, gapless, tenants);
                }
            }
        }
        try (SqlBackend store = SqlBackend.on(mysql.newDatabase())) {
            audit(store);
        }
    }

    /** One tenant has had a number in the tag's format and one in its own. The others are copies with other prefixes. */
    private static SqlBackend withTenants(SqlServer mysql, boolean gapless, int tenants) {
        SqlBackend store = SqlBackend.on(mysql.newDatabase());
        try (Service service = Service.start(store, gapless, 2)) {
            service.run(() -> {
                IdSeries model = service.series("own", "model");
                model.nextString();
                model.useFormat(SeriesFormat.of("Tmodel/{yyyy}-{number:9}").zone(ZoneId.of("Etc/UTC")));
                model.nextString();
                service.take("plain", "model");
            });
        }
        JdbcTemplate sql = store.sql();
        sql.execute("SET SESSION cte_max_recursion_depth = " + tenants);
        String copies = " WITH RECURSIVE n (i) AS (SELECT 1000000 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < "
                + (1_000_000 + tenants) + ") SELECT ";
        sql.update("INSERT INTO id_series" + copies
                + "tag, i, period_start, last_number FROM n, id_series WHERE scope_key = 'model'");
        sql.update(
                "INSERT INTO id_series_format" + copies
                        + "tag, i, REPLACE(chosen, 'model', i), max_number, REPLACE(printed, 'model', i) FROM n, id_series_format WHERE scope_key = 'model'");
        return store;
    }

    private static void speed(SqlBackend store, boolean gapless, int turns) {
        try (Service service = Service.start(store, gapless, gapless ? 32 : 2)) {
            // A commit for each number would give the compiler too few calls to warm up on.
            together(
                    2,
                    caller -> times(100, () -> {
                        String tag = caller == 0 ? "own" : "plain";
                        service.run(() -> IntStream.range(0, gapless ? 200 : 1)
                                .forEach(i -> service.take(tag, String.valueOf(1_000_000 + i))));
                        return true;
                    }));
            race(service, 8, 32, TENANTS);
            for (int[] load : new int[][] {{1, TENANTS}, {32, 1}, {32, TENANTS}}) {
                Race race = race(service, turns, load[0], load[1]);
                double times = race.first() / race.second();
                System.out.printf(
                        "%s, %2d callers, %,5d tenants: %,6.0f / %,6.0f without = %.2f (turns %.2f to %.2f), target 0.80: %s%n",
                        name(gapless),
                        load[0],
                        load[1],
                        race.first(),
                        race.second(),
                        times,
                        race.ratios().getMin(),
                        race.ratios().getMax(),
                        times >= 0.8 ? "met" : "MISSED");
            }
        }
    }

    private static Race race(Service service, int turns, int callers, int tenants) {
        return SeriesMeasurements.race(
                turns,
                callers,
                () -> service.run(() -> service.take("own", SeriesMeasurements.anyOf(tenants))),
                () -> service.run(() -> service.take("plain", SeriesMeasurements.anyOf(tenants))));
    }

    private static String name(boolean gapless) {
        return gapless ? "Gapless" : "Not gapless";
    }

    /** The heap that a running node gains by numbering the tenants in turn, more of them than any node remembers. */
    private static void weigh(SqlBackend store, boolean gapless, int tenants) {
        try (Service service = Service.start(store, gapless, 2)) {
            together(
                    2, caller -> times(100, () -> service.series("own", "model").peek()));
            long before = SeriesMeasurements.heap();
            int calls = 12_000;
            together(2, caller -> {
                for (int from = caller * calls / 2; from < (caller + 1) * calls / 2; from += 100) {
                    int first = from;
                    service.run(() -> IntStream.range(first, first + 100)
                            .forEach(i -> service.take("own", String.valueOf(1_000_000 + i % tenants))));
                }
                return true;
            });
            long after = SeriesMeasurements.heap();
            System.out.printf(
                    "%s, %,7d tenants: heap %,d KB, which %,d calls have changed by %+,d KB%n",
                    name(gapless), tenants, after / 1024, calls, (after - before) / 1024);
        }
    }

    /** The first half of the IDs has one format, and the second half another, which prints the tenant. */
    private static void audit(SqlBackend store) {
        try (Service service = Service.start(store, false, 2)) {
            // The first run warms up.
            for (int[] run : new int[][] {{300_000, 1}, {250_000, 1}, {500_000, 1}, {1_000_000, 1}, {1_000_000, 2}}) {
                int ids = run[0];
                int stride = run[1];
                String tenant = "t" + ids + "x" + stride;
                IdSeries series = service.series("own", tenant).on(LocalDate.of(2026, 1, 1));
                series.nextString();
                series.useFormat(SeriesFormat.of("{tenant}/{yy}/{number}"));
                series.continueAfter((long) ids * stride);
                LongFunction<String> id = i -> i <= ids / 2
                        ? "O2026-" + String.valueOf(1_000_000_000 + i * stride).substring(1)
                        : tenant + "/26/" + i * stride;

                long before = SeriesMeasurements.heap();
                AtomicLong atLastId = new AtomicLong();
                AtomicLong weighing = new AtomicLong();
                long began = System.nanoTime();
                SeriesAudit audit = series.audit(() -> LongStream.rangeClosed(1, ids)
                        .mapToObj(i -> {
                            if (i == ids) {
                                long paused = System.nanoTime();
                                atLastId.set(SeriesMeasurements.heap());
                                weighing.set(System.nanoTime() - paused);
                            }
                            return id.apply(i);
                        })
                        .iterator());
                long millis = (System.nanoTime() - began - weighing.get()) / 1_000_000;
                long withResult = SeriesMeasurements.heap();

                if (audit.missing().size() != ids * (stride - 1)
                        || !audit.repeated().isEmpty()
                        || !audit.foreign().isEmpty()) {
                    throw new AssertionError("The audit of " + tenant + " is wrong");
                }
                System.out.printf(
                        "Audit of %,9d IDs with %,9d gaps: %,5d ms, heap %+,d KB at the last ID, %+,d KB with the result%n",
                        ids,
                        audit.missing().size(),
                        millis,
                        (atLastId.get() - before) / 1024,
                        (withResult - before) / 1024);
            }
        }
    }
}
