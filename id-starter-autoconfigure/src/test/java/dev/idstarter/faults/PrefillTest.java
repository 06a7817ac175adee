package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.CounterRewoundException;
import dev.idstarter.faults.Site.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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
    private static final String SHARED_READ = "?) FOR UPDATE";
    private static final String SHARED_UPDATE = "WHERE (biz_tag, max_id) IN";

    private static Node.Builder node(SqlBackend store, String... settings) {
        Node.Builder node = store.node().with("verify-interval=0").with(settings);
        TAGS.forEach(tag -> node.tag(tag, "step=10", "headroom=0"));
        return node;
    }

    /** Runs each action once, just before the first statement that holds its text. */
    private static Node restart(Site site, Tap tap, Map<String, Runnable> actions) {
        node(site.sql()).start().close();
        Map<String, Runnable> due = new ConcurrentHashMap<>(actions);
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(Intercepted.statements(
                tap,
                sql -> actions.forEach((text, action) -> {
                    if (sql.contains(text) && due.remove(text) != null) {
                        action.run();
                    }
                })));
        Node node = node(site.sql())
                .bean("dataSource", DataSource.class, () -> pool)
                .start();
        assertThat(due).isEmpty();
        return node;
    }

    private static Node restartAfter(Site site, Runnable change) {
        return restart(site, new Tap(site.database), Map.of(SHARED_READ, change));
    }

    private static void assertOthersGoOnAt(Node node, long first) {
        assertThat(TAGS.subList(1, TAGS.size()))
                .allSatisfy(tag -> assertThat(node.tag(tag).nextLong()).as(tag).isEqualTo(first));
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, default", "MYSQL, leaf", "MARIADB, default", "POSTGRESQL, default", "H2, default"})
    void eachTagGetsTheRangeThatItWouldHaveGotAlone(String kind, String layout) {
        try (SqlBackend store = kind.equals("H2") ? SqlBackend.h2() : SqlBackend.on(Kind.valueOf(kind))) {
            String[] settings = layout.equals("leaf") ? new String[] {"jdbc.segment-layout=leaf"} : new String[0];
            node(store, settings).start().close();
            List<String> updates = new CopyOnWriteArrayList<>();
            try (HikariDataSource pool = store.pool()) {
                DataSource seen = Intercepted.statements(pool, sql -> {
                    if (sql.startsWith("UPDATE leaf")) {
                        updates.add(sql);
                    }
                });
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
        try (Site site = new Site(store)) {
            node(site.sql()).start().close();

            List<Node> nodes = together(3, i -> node(site.sql()).start());

            for (String tag : TAGS) {
                assertThat(nodes.stream().map(node -> node.tag(tag).nextLong()))
                        .containsExactlyInAnyOrder(11L, 21L, 31L);
            }
        }
    }

    @Test
    void aCounterThatAnotherNodeHasMovedGoesOnFromThere() {
        try (Site site = new Site(Store.MYSQL)) {
            Node node = restartAfter(site, () -> site.sql().setCounter("t10", 500));

            assertThat(node.tag("t10").nextLong()).isEqualTo(501);
            assertOthersGoOnAt(node, 11);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTagThatWasStoppedOrSetBackMeanwhileGetsNothingAndCostsTheOthersNothing(boolean stopped) {
        try (Site site = new Site(Store.MYSQL)) {
            Node node = restartAfter(
                    site,
                    stopped
                            ? () -> site.sql().setState("t10", "stop_mark", 99)
                            : () -> site.sql().setCounter("t10", 5));

            assertThatThrownBy(node.tag("t10")::nextLong).isInstanceOf(CounterRewoundException.class);
            assertThat(site.sql().counter("t10")).isEqualTo(stopped ? 10 : 5);
            assertOthersGoOnAt(node, 11);
        }
    }

    /** A driver that replays a transaction on a new connection frees its locks. A doubled row must not hide that. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCounterThatMovesAfterItsLockWasLostIsNotTakenForOurs(boolean besideADoubledRow) {
        try (Site site = new Site(Store.MYSQL)) {
            site.sql().createExistingTables();
            Tap tap = new Tap(site.database);
            Runnable doubleARow = () -> site.sql()
                    .sql()
                    .update(
                            "INSERT INTO leafsegment (biz_tag, max_id) VALUES (?, 10)",
                            besideADoubledRow ? "t10" : "x");
            Runnable moveACounter = () -> {
                tap.rollBackAll();
                site.sql().setCounter("t11", 20);
            };

            Node node = restart(site, tap, Map.of(SHARED_READ, doubleARow, SHARED_UPDATE, moveACounter));

            assertThat(node.tag("t11").nextLong()).isEqualTo(21);
            assertThat(node.tag("t12").nextLong()).isEqualTo(11);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitOfUnknownOutcomeGivesNoRange(boolean committed) {
        try (Site site = new Site(Store.MYSQL)) {
            node(site.sql()).start().close();
            Tap tap = new Tap(site.database);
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

    @Test
    void aLockedRowLeavesTheOtherTagsToTheirOwnReservations() throws SQLException {
        try (Site site = new Site(Store.MYSQL);
                Connection locker = site.database.connect();
                Statement statement = locker.createStatement()) {
            node(site.sql()).start().close();
            locker.setAutoCommit(false);
            statement.execute("SELECT * FROM leafsegment WHERE biz_tag = 't10' FOR UPDATE");

            Node node = node(site.sql(), "timeout=1s").start();

            assertOthersGoOnAt(node, 11);
        }
    }
}
