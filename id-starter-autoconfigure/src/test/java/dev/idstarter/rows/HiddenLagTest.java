package dev.idstarter.rows;

import static dev.idstarter.rows.Tables.createTable;
import static dev.idstarter.rows.Tables.insert;
import static dev.idstarter.rows.Tables.printed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdSeries;
import dev.idstarter.harness.Columns;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The highest counter is above the rows, and the next ID would still be an old one. */
class HiddenLagTest {

    private static final String TEXT = "varchar(40) UNIQUE";

    @AutoClose
    final SqlBackend store = SqlBackend.h2();

    private static String firstId(Node.Builder builder) {
        try (Node node = builder.start()) {
            return node.tag("t").nextString();
        }
    }

    private Node.Builder annotated(String... settings) {
        return store.node()
                .tag("t", "date-pattern=none", "digits=4")
                .tag("t", settings)
                .customize(Columns.text("t", "orders.no"));
    }

    @Test
    void aShardThatIsBehindItsRowsGoesOnAboveThemThoughAnotherShardIsAhead() {
        createTable(store, "orders", TEXT, List.of());
        Node.Builder node = annotated("strategy=sharded-step", "shards=2");
        try (Node before = node.start()) {
            insert(store, "orders", before.tag("t").nextStrings(9));
        }
        store.sql().update("UPDATE id_sequence SET current_value = 2 WHERE name = 't_1'");
        store.sql().update("DELETE FROM orders WHERE no = '0004'");

        assertThat(firstId(node)).isEqualTo("0010");
    }

    @Test
    void aFloorQueryRaisesAShardThatIsBehindThoughAnotherShardIsAhead() {
        Node.Builder node = store.node().tag("t", "date-pattern=none", "digits=4", "strategy=sharded-step", "shards=2");
        try (Node before = node.start()) {
            before.tag("t").nextStrings(9);
        }
        store.sql().update("UPDATE id_sequence SET current_value = 2 WHERE name = 't_1'");

        assertThat(firstId(node.tag("t", "floor-query=select '0009'"))).isEqualTo("0010");
    }

    @Test
    void aShardThatIsMerelySlowerSkipsNothing() {
        createTable(store, "orders", TEXT, List.of("0001", "0002", "0003", "0005"));
        store.node()
                .tag("t", "date-pattern=none", "digits=4", "strategy=sharded-step", "shards=2")
                .start()
                .tag("t")
                .nextStrings(2);
        store.sql().update("UPDATE id_sequence SET current_value = 5 WHERE name = 't_0'");

        assertThat(firstId(annotated("strategy=sharded-step", "shards=2"))).isEqualTo("0004");
    }

    @Test
    void aSnowflakeTagGoesOnAboveKeysThatAnotherWorkersReservationCovers() {
        createTable(store, "orders", "bigint PRIMARY KEY", List.of());
        MovableClock clock = MovableClock.at(Instant.now().toString());
        Node.Builder node =
                store.node().clock(clock).tag("t", "strategy=snowflake").customize(Columns.longs("t", "orders.no"));
        long key = node.start().tag("t").nextLong() + (Duration.ofSeconds(20).toMillis() << 22);
        insert(store, "orders", List.of(key));

        assertThat(node.start().tag("t").nextLong()).isGreaterThan(key);
    }

    @ParameterizedTest
    @CsvSource({
        "max-buffer=0, 900, 1810",
        "max-buffer=0, 1500, 2350",
        "strategy=series, 900, 1810",
        "strategy=series, 1500, 2350",
        "strategy=sharded-step, 900, 1810"
    })
    void aRestoreSkipsOnceFromTheLastRowIfTheCounterIsOlder(String setting, int rows, int next) {
        createTable(store, "orders", TEXT, List.of());
        Node.Builder node = annotated(setting);
        firstId(node);
        insert(store, "orders", printed("%04d", 1, rows));

        String first = firstId(node.with("restored=a"));
        insert(store, "orders", List.of(first));

        assertThat(List.of(first, firstId(node))).isEqualTo(printed("%04d", next, next + 1));
    }

    @Test
    void aNewSeriesSkipsFromTheRowsOfAColumnWithoutAnIndex() {
        createTable(store, "orders", "varchar(40), shop varchar(9)", List.of("a-009"));
        Node node = store.node()
                .tag("t", "strategy=series", "scope=shop", "format={shop}-{number:3}")
                .customize(Columns.text("t", "orders.no", "shop"))
                .with("restored=a")
                .start();

        assertThat(((IdSeries) node.tag("t")).in("a").nextString()).isEqualTo("a-109");
    }
}
