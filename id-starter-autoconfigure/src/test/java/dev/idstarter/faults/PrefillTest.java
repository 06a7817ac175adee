package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.CounterRewoundException;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Many tags share the commit of their first reservations. Each has reserved 1 to 10 before the restart that is tested. */
class PrefillTest {

    private static final List<String> TAGS =
            IntStream.range(10, 22).mapToObj(i -> "t" + i).toList();
    private static final String SHARED_READ = "SKIP LOCKED";
    private static final String SHARED_UPDATE = "WHERE (biz_tag, max_id) IN";

    private static Node.Builder node(SqlBackend store, String... settings) {
        Node.Builder node = store.node().with("verify-interval=0").with(settings);
        TAGS.forEach(tag -> node.tag(tag, "step=10", "headroom=0"));
        return node;
    }

    /** Runs the change just before the one statement that holds the text. */
    private static Node restartBefore(FaultSite site, String statement, Runnable change) {
        node(site.sql()).start().close();
        TappedDataSource tap = new TappedDataSource(site.database);
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(Intercepted.statements(tap, sql -> {
            if (sql.contains(statement)) {
                change.run();
            }
        }));
        Node node = node(site.sql())
                .bean("dataSource", DataSource.class, () -> pool)
                .start();
        assertThat(tap.count(statement)).isOne();
        return node;
    }

    private static void assertOthersGoOnAt(Node node, long first) {
        assertThat(TAGS.subList(1, TAGS.size()))
                .allSatisfy(tag -> assertThat(node.tag(tag).nextLong()).as(tag).isEqualTo(first));
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, default",
        "MYSQL, leaf",
        "MARIADB, default",
        "POSTGRESQL, default",
        "H2, default",
        "POSTGRESQL, schema"
    })
    void eachTagGetsTheRangeThatItWouldHaveGotAlone(String kind, String layout) {
        try (SqlBackend store = kind.equals("H2") ? SqlBackend.h2() : SqlBackend.on(Kind.valueOf(kind))) {
            String settings = switch (layout) {
                case "leaf" -> "jdbc.segment-layout=leaf";
                case "schema" -> "jdbc.segment-table=PUBLIC.Ranges";
                default -> "jdbc.segment-table=leafsegment";
            };
            node(store, settings).start().close();
            List<String> updates = new CopyOnWriteArrayList<>();
            try (HikariDataSource pool = store.pool()) {
                HikariDataSource seen = new HikariDataSource();
                seen.setDataSource(Intercepted.statements(pool, sql -> {
                    if (sql.startsWith("UPDATE ") && sql.contains("max_id")) {
                        updates.add(sql);
                    }
                }));
                pool.setMaximumPoolSize(4);
                Node node = node(store, settings)
                        .bean("dataSource", DataSource.class, () -> seen)
                        .start();

                assertThat(updates).singleElement().asString().contains(SHARED_UPDATE);
                assertThat(node.status("t10").buffered()).isEqualTo(10);
                assertThat(times(25, node.tag("t10")::nextLong))
                        .isEqualTo(LongStream.rangeClosed(11, 35).boxed().toList());
                assertOthersGoOnAt(node, 11);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void nodesThatStartTogetherGetRangesOfTheirOwn(Store store) {
        try (FaultSite site = new FaultSite(store)) {
            node(site.sql()).start().close();

            List<Node> nodes = together(3, i -> node(site.sql()).start());

            for (String tag : TAGS) {
                assertThat(nodes.stream().flatMap(node -> times(10, node.tag(tag)::nextLong).stream()))
                        .doesNotHaveDuplicates()
                        .allMatch(id -> id > 10);
            }
        }
    }

    @Test
    void aCounterThatAnotherNodeHasMovedGoesOnFromThere() {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            Node node = restartBefore(site, SHARED_READ, () -> site.sql().setCounter("t10", 500));

            assertThat(node.tag("t10").nextLong()).isEqualTo(501);
            assertOthersGoOnAt(node, 11);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTagThatWasStoppedOrSetBackMeanwhileGetsNothingAndCostsTheOthersNothing(boolean stopped) {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            Node node = restartBefore(
                    site,
                    SHARED_READ,
                    stopped
                            ? () -> site.sql().setState("t10", "stop_mark", 99)
                            : () -> site.sql().setCounter("t10", 5));

            assertThatThrownBy(node.tag("t10")::nextLong).isInstanceOf(CounterRewoundException.class);
            assertThat(site.sql().counter("t10")).isEqualTo(stopped ? 10 : 5);
            assertOthersGoOnAt(node, 11);
        }
    }

    @Test
    void aCounterThatMovesBetweenTheReadAndTheUpdateCostsEachTagOneRangeAndRepeatsNothing() {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            Node node = restartBefore(site, SHARED_UPDATE, () -> site.sql().setCounter("t10", 20));

            assertThat(node.tag("t10").nextLong()).isEqualTo(21);
            assertOthersGoOnAt(node, 21);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tagsReserveOneByOneInATableWithoutAKeyAndOnBorrowedConnections(boolean keyless) {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            if (keyless) {
                site.sql().createExistingTables();
            }
            node(site.sql()).start().close();
            TappedDataSource tap = new TappedDataSource(site.database);

            Node node = node(site.sql())
                    .bean("dataSource", DataSource.class, () -> keyless ? tap.behindHikari() : tap)
                    .start();

            assertThat(tap.count(SHARED_UPDATE)).isZero();
            assertOthersGoOnAt(node, 11);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitOfUnknownOutcomeGivesNoRange(boolean committed) {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            node(site.sql()).start().close();
            TappedDataSource tap = new TappedDataSource(site.database);
            tap.atCommitOf(SHARED_UPDATE, real -> {
                if (committed) {
                    real.commit();
                }
                throw new SQLException("Connection reset", "08S01");
            });

            Node node = node(site.sql())
                    .bean("dataSource", DataSource.class, tap::behindHikari)
                    .start();

            assertThat(tap.isArmed()).isFalse();
            assertThat(site.sql().counter("t11")).isEqualTo(committed ? 30 : 20);
            assertOthersGoOnAt(node, committed ? 21 : 11);
        }
    }

    /** A wait for that row, or a transaction, would keep the other rows locked against the nodes that are running. */
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
    void lockedRowsAreLeftOutAndNoLockOutlastsItsStatement(Store store) throws SQLException {
        try (FaultSite site = new FaultSite(store);
                Connection locker = site.database.connect();
                Statement statement = locker.createStatement()) {
            node(site.sql()).start().close();
            site.sql().setCounter("t15a", 1);
            locker.setAutoCommit(false);
            for (String row : List.of("t10", "t15a")) {
                statement.execute("UPDATE leafsegment SET step = 7 WHERE biz_tag = '" + row + "'");
            }
            TappedDataSource tap = new TappedDataSource(site.database);

            Node node = node(site.sql(), "timeout=1s")
                    .bean("dataSource", DataSource.class, tap::behindHikari)
                    .start();

            assertThat(tap.sent)
                    .filteredOn(sent ->
                            sent.sql().contains(SHARED_READ) || sent.sql().contains(SHARED_UPDATE))
                    .hasSize(2)
                    .noneMatch(TappedDataSource.Sent::inTransaction);
            assertThat(TAGS.subList(1, TAGS.size())).allSatisfy(tag -> {
                assertThat(site.sql().counter(tag)).isEqualTo(20);
                assertThat(node.status(tag).buffered()).isEqualTo(10);
            });
            assertThat(tap.sent)
                    .as("reservations of the locked row alone")
                    .filteredOn(sent -> sent.sql().contains("SET max_id = ?"))
                    .hasSizeLessThan(TAGS.size() - 1);
        }
    }
}
