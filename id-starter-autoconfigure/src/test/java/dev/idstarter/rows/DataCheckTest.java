package dev.idstarter.rows;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static dev.idstarter.rows.Tables.KEY;
import static dev.idstarter.rows.Tables.createTable;
import static dev.idstarter.rows.Tables.insert;
import static dev.idstarter.rows.Tables.numbers;
import static dev.idstarter.rows.Tables.printed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.SegmentSource;
import dev.idstarter.faults.Logs;
import dev.idstarter.harness.Columns;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** A counter that is not a series' goes on above the application's rows. */
class DataCheckTest {

    private static final String TEXT = "varchar(40) UNIQUE";

    /** Formats of which the column sorts the IDs, and formats of which it doesn't. */
    private static final List<List<String>> FORMATS = List.of(
            List.of("prefix=A", "digits=6"),
            List.of("prefix=B"),
            List.of("prefix=C", "date-pattern=yyyyMMdd", "digits=6", "strategy=sharded-step"),
            List.of("prefix=D", "date-pattern=yyyyMMdd", "digits=6", "reset=monthly"),
            List.of("format=E_{number:5}/{yyyy}%", "check-digit=luhn"),
            List.of("prefix=F", "digits=5", "alphabet=base32", "check-digit=damm"),
            List.of("prefix=G", "digits=8", KEY));

    @RegisterExtension
    final Logs logs = new Logs();

    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");

    @AutoClose
    SqlBackend store;

    private Node.Builder keys(String... settings) {
        return store.node().tag("key", settings).customize(Columns.longs("key", "orders.no"));
    }

    private Node.Builder everyFormat(SqlBackend counters) {
        Node.Builder node = counters.node().clock(clock);
        for (int i = 0; i < FORMATS.size(); i++) {
            node.tag("t" + i, FORMATS.get(i).toArray(String[]::new));
        }
        return node;
    }

    private Node.Builder everyFormatInOneColumn() {
        Node.Builder node = everyFormat(store);
        IntStream.range(0, FORMATS.size()).forEach(i -> node.customize(Columns.text("t" + i, "orders.no")));
        return node;
    }

    /** The IDs of the numbers up to {@code count}, from counters elsewhere. */
    private List<List<String>> issuedElsewhere(int count) {
        try (SqlBackend other = SqlBackend.h2()) {
            Node node = everyFormat(other).start();
            return IntStream.range(0, FORMATS.size())
                    .mapToObj(i -> node.tag("t" + i).nextStrings(count))
                    .toList();
        }
    }

    private static List<Long> nextNumbers(Node node) {
        return IntStream.range(0, FORMATS.size())
                .mapToObj(i -> node.tag("t" + i))
                .map(tag -> tag.parse(tag.nextString()).number())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void everyFormatGoesOnAboveItsRowsWhenItIsNewAndWhenRowsAreImported(Tables server) {
        store = server.open();
        List<List<String>> ids = issuedElsewhere(20_000);
        createTable(
                store,
                "orders",
                TEXT,
                List.of(
                        "",
                        "A",
                        "A99999x",
                        "A9999999",
                        "B0999",
                        "B12x",
                        "C2018072900999999",
                        "E_999998/2017%",
                        "other"));
        ids.forEach(tag -> insert(store, "orders", tag.subList(80, 120)));

        try (Node node = everyFormatInOneColumn().start()) {
            assertThat(nextNumbers(node)).containsOnly(121L);
        }
        assertThat(logs.warnings()).hasSameSizeAs(FORMATS).allMatch(line -> line.contains("goes on above 120"));

        ids.forEach(tag -> insert(store, "orders", tag.subList(5_500, 6_200)));
        assertThat(nextNumbers(everyFormatInOneColumn().start())).containsOnly(6_201L);
    }

    @Test
    void aRowOfAnEarlierDayCountsForItsPeriodAlone() {
        store = SqlBackend.h2();
        createTable(store, "orders", TEXT, List.of("C20180702000041", "D20180702000041", "D20180630000900"));

        assertThat(nextNumbers(everyFormatInOneColumn().start()).subList(2, 4)).containsExactly(1L, 42L);
    }

    @ParameterizedTest
    @EnumSource
    void keysGoOnAboveATableThatHasThemWithOrWithoutAnIndex(Tables server) {
        store = server.open();
        createTable(store, "orders", "bigint PRIMARY KEY", numbers(1, 5_000));
        createTable(store, "archive", "decimal(20, 2)", List.of(7, 41));
        createTable(store, "labels", "char(20)", List.of("9", "120", "x"));
        store.sql().update("DELETE FROM orders WHERE no IN (3, 4)");

        Node node = keys().tag("old", "prefix=O")
                .tag("label", "prefix=L")
                .customize(Columns.longs("key", "missing.no"))
                .customize(Columns.longs("old", "archive.no"))
                .customize(Columns.longs("label", "labels.no"))
                .start();

        assertThat(Stream.of("key", "old", "label").map(tag -> node.tag(tag).nextLong()))
                .containsExactly(5_001L, 42L, 121L);
        assertThat(logs.warnings())
                .filteredOn(line -> line.contains("no unique index"))
                .hasSize(2)
                .noneMatch(line -> line.contains("orders.no"));
    }

    @Test
    void tablesThatShareATagBridgeEachOthersGaps() {
        store = SqlBackend.h2();
        createTable(store, "orders", "bigint PRIMARY KEY", List.of(9_000_000, 27_000_000));
        createTable(store, "refunds", "bigint PRIMARY KEY", List.of(18_000_000));

        assertThat(keys().customize(Columns.longs("key", "refunds.no"))
                        .start()
                        .tag("key")
                        .nextLong())
                .isEqualTo(27_000_001);
    }

    @Test
    void anEmptiedRedisAndARenamedTagGoOnAboveTheRows() {
        store = SqlBackend.h2();
        createTable(store, "orders", "bigint PRIMARY KEY", numbers(1, 41));
        try (RedisBackend redis = RedisBackend.on(RedisServer.shared())) {
            Node node = redis.node()
                    .bean("dataSource", DataSource.class, store::pool)
                    .tag("key")
                    .customize(Columns.longs("key", "orders.no"))
                    .start();
            assertThat(node.tag("key").nextLong()).isEqualTo(42);
        }
        keys().start().close();
        Node renamed = store.node()
                .tag("renamed")
                .customize(Columns.longs("renamed", "orders.no"))
                .start();
        assertThat(renamed.tag("renamed").nextLong()).isEqualTo(42);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bigint PRIMARY KEY", TEXT})
    void aSnowflakeTagGoesOnAboveTheKeysOfAClockThatWasAhead(String type) {
        store = SqlBackend.h2();
        long ahead = (System.currentTimeMillis()
                        + 120_000
                        - Instant.parse("2010-11-04T01:42:54.657Z").toEpochMilli())
                << 22;
        createTable(store, "orders", type, List.of(41, ahead));

        assertThat(keys("strategy=snowflake").start().tag("key").nextLong()).isGreaterThan(ahead);
    }

    @Test
    void aSnowflakeTagTakesAFloorQuery() {
        store = SqlBackend.h2();
        long ahead = (System.currentTimeMillis()
                        + 120_000
                        - Instant.parse("2010-11-04T01:42:54.657Z").toEpochMilli())
                << 22;

        assertThat(store.node()
                        .tag("key", "strategy=snowflake", "floor-query=select " + ahead)
                        .start()
                        .tag("key")
                        .nextLong())
                .isGreaterThan(ahead);
    }

    @Test
    void aRunningNodeDropsWhatItHoldsWhenAnotherFindsTheRowsAhead() {
        store = SqlBackend.h2();
        createTable(store, "orders", "bigint PRIMARY KEY", List.of());
        Node running = keys().with("verify-interval=20ms").start();
        insert(store, "orders", numbers(1, 6_000));

        keys().start();

        eventually(() -> assertThat(running.tag("key").nextLong()).isGreaterThan(6_000));
        assertThat(logs.warnings())
                .singleElement()
                .asString()
                .contains("'key' was behind the row with '6000' in orders.no");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aColumnThatIsMappedAfterTheFirstReservationIsNotRepeated(boolean isNew) {
        store = SqlBackend.h2();
        createTable(store, "orders", "bigint PRIMARY KEY", List.of());
        if (!isNew) {
            keys("step=100", "headroom=0").start().close();
        }
        insert(store, "orders", numbers(101, 150));
        Node node = store.node().tag("key", "step=1000", "headroom=0").start();

        Columns.addLate(node, "key", "orders.no");

        assertThat(node.tag("key").nextLong()).isGreaterThan(150);
    }

    @Test
    void fourNodesThatRestartInTurnUnderLoadRaiseNothing() {
        store = SqlBackend.on(SqlServer.Kind.POSTGRESQL);
        createTable(store, "orders", TEXT, List.of());
        List<String> tags = List.of("padded", "unpadded", "sharded", "series", "flake");
        Node.Builder fleet = store.node()
                .with("timeout=30s")
                .tag("padded", "prefix=P", "digits=8", "step=3", "headroom=0")
                .tag("unpadded", "prefix=U", "step=3", "headroom=0")
                .tag("sharded", "prefix=S", "strategy=sharded-step", "date-pattern=none")
                .tag("series", "format=N{number}", "strategy=series")
                .tag("flake", "strategy=snowflake");
        tags.forEach(tag -> fleet.customize(Columns.text(tag, "orders.no")));
        fleet.start().close();
        Semaphore turn = new Semaphore(1, true);
        AtomicInteger restarts = new AtomicInteger();

        together(4, i -> {
            Node node = null;
            for (int starts = 0; restarts.get() < 12; ) {
                if (starts < 3 && turn.tryAcquire()) {
                    Optional.ofNullable(node).ifPresent(Node::close);
                    node = fleet.start();
                    starts++;
                    restarts.incrementAndGet();
                    turn.release();
                }
                for (String tag : node == null ? List.<String>of() : tags) {
                    new JdbcTemplate(node.context().getBean(DataSource.class))
                            .update(
                                    "INSERT INTO orders VALUES (?)",
                                    node.tag(tag).nextString());
                }
                LockSupport.parkNanos(100_000);
            }
            return true;
        });

        assertThat(store.rows("orders")).hasSizeGreaterThan(50);
        assertThat(tags).allSatisfy(tag -> assertThat(store.state(tag, "stops")).isEqualTo("0"));
        assertThat(logs.warnings()).noneMatch(line -> line.contains("behind"));
    }

    @Test
    void aFarRowRefusesANewTagAtEveryStartUntilStartIsSet() {
        store = SqlBackend.h2();
        createTable(store, "orders", "bigint PRIMARY KEY", List.of(41, 50_000_000));

        assertThat(times(2, keys()::refusal))
                .allSatisfy(refusal -> assertThat(refusal)
                        .contains("'50000000' in orders.no", "after 41", "id-starter.tags.key.start to 50000001"));
        assertThat(keys("start=50000001").start().tag("key").nextLong()).isEqualTo(50_000_001);
    }

    @Test
    void anotherIssuersRangeNeverDrawsTheCounterIntoIt() {
        store = SqlBackend.h2();
        createTable(store, "orders", "bigint PRIMARY KEY", numbers(50_000_000, 50_000_100));
        insert(store, "orders", List.of(41));
        assertThat(keys().refusal()).contains("check-data to false for one start");

        try (Node once =
                keys("start=42", "check-data=false", "step=10", "headroom=0").start()) {
            assertThat(once.tag("key").nextLong()).isEqualTo(42);
        }

        assertThat(keys("start=42").start().tag("key").nextLong()).isEqualTo(52);
        assertThat(logs.warnings())
                .anyMatch(line -> line.contains("'50000100' in orders.no") && line.contains("not raised"));
    }

    @Test
    void aStrayRowNeverUsesATagUp() {
        store = SqlBackend.h2();
        createTable(store, "orders", TEXT, List.of());
        Node.Builder node = store.node()
                .tag("t", "prefix=A", "digits=4", "start=9500", "step=1", "headroom=0")
                .customize(Columns.text("t", "orders.no"));
        node.start().close();
        insert(store, "orders", List.of("A9999"));

        assertThat(node.start().tag("t").nextString()).isEqualTo("A9501");
    }

    @Test
    void codesOfAnotherIssuerNeverUseAScrambledTagUp() {
        store = SqlBackend.h2();
        createTable(store, "orders", TEXT, List.of());
        Node.Builder node = store.node()
                .tag("t", "digits=6", KEY, "step=10", "headroom=0")
                .customize(Columns.text("t", "orders.no"));
        node.start().close();
        insert(
                store,
                "orders",
                new Random(1)
                        .ints(1, 1_000_000)
                        .distinct()
                        .limit(5_000)
                        .mapToObj("%06d"::formatted)
                        .toList());

        IdGenerator codes = node.start().tag("t");

        assertThat(codes.parse(codes.nextString()).number()).isEqualTo(11);
    }

    @Test
    void aColumnWithoutAnIndexIsReadOnlyWhileTheTagIsNew() {
        store = SqlBackend.h2();
        createTable(store, "orders", "bigint", List.of(41));
        keys("step=10", "headroom=0").start().close();
        insert(store, "orders", List.of(500));

        assertThat(keys().start().tag("key").nextLong()).isEqualTo(52);
    }

    @Test
    @org.junit.jupiter.api.Tag("slow")
    void aColumnThatCantBeReadInTimeRefusesANewTagAtTheLimit() {
        store = SqlBackend.on(SqlServer.Kind.POSTGRESQL);
        store.sql()
                .execute(
                        "CREATE VIEW orders AS SELECT n AS no FROM generate_series(1, 600) n WHERE pg_sleep(1 + n - n) IS NOT NULL");

        assertThat(keys().refusal()).contains("is new to its store", "orders.no", "time limit", "unique index");
        assertThat(store.node()
                        .tag("t", "floor-query=select max(no) from orders")
                        .refusal())
                .contains("floor query", "time limit");
    }

    @Test
    void aCounterThatAnotherPartyKeepsRefusesStartUpWhileItIsBehind() {
        store = SqlBackend.h2();
        createTable(store, "orders", "bigint PRIMARY KEY", numbers(1, 5_000));
        AtomicLong counter = new AtomicLong();
        Node.Builder node = keys("store=custom", "step=10", "headroom=0")
                .bean("source", SegmentSource.class, () -> (name, count) -> counter.addAndGet(count));

        assertThat(node.refusal()).contains("'5000' in orders.no", "can't be raised from here");
        counter.set(5_000);
        assertThat(node.start().tag("key").nextLong()).isEqualTo(5_001);
    }

    @Test
    void anIdentityColumnIsRefusedUntilTheAdvisedCommandIsRun() {
        store = SqlBackend.on(SqlServer.Kind.POSTGRESQL);
        store.sql()
                .execute(
                        "CREATE TABLE orders (no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY); INSERT INTO orders DEFAULT VALUES");

        String refusal = keys().refusal();
        store.sql().execute(refusal.substring(refusal.indexOf("ALTER TABLE")));

        insert(store, "orders", List.of(keys().start().tag("key").nextLong()));
        assertThat(store.sql().queryForList("SELECT no FROM orders", Long.class))
                .containsExactly(1L, 2L);
    }

    @Test
    void aResumeGoesOnAboveTheRowsOfALostCounter() {
        store = SqlBackend.h2();
        createTable(store, "orders", TEXT, List.of());
        Node.Builder builder = store.node().tag("t", "prefix=A", "digits=6").customize(Columns.text("t", "orders.no"));
        builder.start().close();
        insert(store, "orders", printed("A%06d", 1, 41));
        store.deleteCounter("t");

        Node node = builder.start();
        node.resume(Map.of("tag", "t", "margin", "0", "apply", "true"));

        assertThat(node.tag("t").nextString()).isEqualTo("A000042");
    }
}
