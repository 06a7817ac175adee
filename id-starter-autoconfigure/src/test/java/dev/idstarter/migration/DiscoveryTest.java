package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.UnknownTagException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.NotANumberException;
import dev.idstarter.migration.Databases.Server;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import dev.idstarter.testservers.TcpProxy;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DiscoveryTest {

    @RegisterExtension
    final Databases databases = new Databases();

    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");

    private Node.Builder discovering(SqlBackend store) {
        return store.node().clock(clock).with("discover-tags=true");
    }

    private static void requireUnknown(Node node, String name) {
        assertThatThrownBy(() -> node.tag(name)).isInstanceOf(UnknownTagException.class);
    }

    private static void awaitServed(Node node, String name) {
        eventually(() -> assertThatCode(() -> node.tag(name)).doesNotThrowAnyException());
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void rowsOfBothTablesAreServedAndOtherNamesCreateNothing(Server server) {
        SqlBackend store = databases.on(server);
        store.createExistingTables();
        store.setCounter("user", 40);
        store.insertShards("TEST_NO", "2018-07-30", "NO");
        Node node = discovering(store).start();

        List.of("nobody", "USER", "user ", "TEST_NO_0", "TEST", "%", "user@20180730", "", "x".repeat(5000), "a\0b")
                .forEach(name -> requireUnknown(node, name));
        assertThat(store.rows("id_tag_state")).isEmpty();

        assertThat(Set.copyOf(together(8, i -> node.tag("user")))).hasSize(1);
        assertThat(node.tag("user").nextLong()).isEqualTo(41);
        assertThat(node.tag("TEST_NO").nextString()).isEqualTo("NO2018073000000006");
        assertThat(node.context().getBean(IdGenerators.class).tags()).containsExactly("TEST_NO", "user");
        assertThat(store.rows("leafsegment")).hasSize(1);
        assertThat(store.rows("id_sequence")).hasSize(5);
    }

    @Test
    void withoutThePropertyARowIsNoTag() {
        SqlBackend store = databases.add(SqlBackend.h2());
        Node node = store.node().tag("t").start();
        store.setCounter("user", 40);

        requireUnknown(node, "user");
    }

    @Test
    void aTagThatAnotherApplicationConfiguredKeepsItsFormat() {
        SqlBackend store = databases.add(SqlBackend.h2());
        Node other = store.node()
                .clock(clock)
                .tag("a", "date-pattern=yyyyMM", "digits=4", "check-digit=luhn")
                .tag("b", "strategy=sharded-step", "prefix=B", "date-pattern=none", "digits=3", "shards=1")
                .start();
        Node node = discovering(store).start();

        assertThat(other.tag("a").parse(node.tag("a").nextString()).number()).isEqualTo(2);
        assertThat(List.of(other.tag("b").nextString(), node.tag("b").nextString()))
                .containsExactly("B001", "B002");
    }

    /** The Leaf route answers this exception with 400. */
    @Test
    void aDiscoveredTagSaysWhenItsIdsAreNoNumbers() {
        SqlBackend store = databases.add(SqlBackend.h2());
        store.node().clock(clock).tag("dashed", "date-pattern=yyyy-MM-dd").start();
        IdGenerator discovered = discovering(store).start().tag("dashed");

        assertThatThrownBy(discovered::nextLong).isInstanceOf(NotANumberException.class);
    }

    @Test
    void aFloodOfUnknownNamesKeepsNoneOfThemAndReadsTheListOnceASecond() {
        SqlBackend store = databases.add(SqlBackend.h2());
        Node node = discovering(store).start();
        store.sql().execute("SET QUERY_STATISTICS TRUE");
        long began = System.nanoTime();

        List<WeakReference<String>> names = together(4, thread -> {
            for (int i = 0; i < 2500; i++) {
                requireUnknown(node, thread + "-" + i);
            }
            String last = "last-" + thread;
            requireUnknown(node, last);
            return new WeakReference<>(last);
        });

        long seconds = Duration.ofNanos(System.nanoTime() - began).toSeconds() + 1;
        assertThat(store.sql()
                        .queryForObject(
                                "SELECT SUM(EXECUTION_COUNT) FROM INFORMATION_SCHEMA.QUERY_STATISTICS WHERE SQL_STATEMENT LIKE '%leafsegment%'",
                                Long.class))
                .isBetween(1L, 6 + seconds);
        eventually(() -> {
            System.gc();
            assertThat(names).allMatch(name -> name.refersTo(null));
        });
        assertThat(store.rows("id_tag_state")).isEmpty();
    }

    @Test
    void aRowThatIsAddedOrMendedLaterIsFoundEvenDuringAFlood() {
        SqlBackend store = databases.add(SqlBackend.h2());
        store.createExistingTables();
        store.sql().update("INSERT INTO leafsegment (biz_tag, max_id) VALUES ('broken', NULL)");
        Node node = discovering(store).start();
        requireUnknown(node, "late");
        assertThatThrownBy(() -> node.tag("broken"))
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContaining("NULL or negative max_id");

        store.setCounter("late", 7);
        store.setCounter("broken", 70);

        eventually(() -> {
            for (int i = 0; i < 10; i++) {
                requireUnknown(node, "flood" + i);
            }
            assertThatCode(() -> node.tag("late")).doesNotThrowAnyException();
            assertThatCode(() -> node.tag("broken")).doesNotThrowAnyException();
        });
        assertThat(node.tag("late").nextLong()).isEqualTo(8);
        assertThat(node.tag("broken").nextLong()).isEqualTo(71);
    }

    @Test
    void aRowThatIsDeletedAfterItWasListedIsNotCreatedAgain() {
        SqlBackend store = databases.add(SqlBackend.h2());
        Node node = discovering(store).start();
        store.setCounter("gone", 7);
        requireUnknown(node, "other");
        store.deleteCounter("gone");

        assertThatThrownBy(() -> node.tag("gone")).isInstanceOf(IdGenerationException.class);

        assertThat(store.rows("leafsegment")).isEmpty();
        assertThat(store.rows("id_tag_state")).isEmpty();
    }

    @Test
    void inAnOutageANameIsUnavailableRatherThanUnknownAndOpenTagsGoOn() {
        Database database = SqlServer.shared(Kind.MARIADB).newDatabase();
        SqlBackend store = databases.add(SqlBackend.on(database));
        try (TcpProxy proxy = TcpProxy.to(database.port())) {
            SqlBackend proxied =
                    databases.add(new SqlBackend(database.urlThrough(proxy), database.user(), database.password()));
            Node node = discovering(store)
                    .with("timeout=500ms")
                    .bean("dataSource", DataSource.class, proxied::pool)
                    .start();
            store.setCounter("open", 0);
            store.setCounter("listed", 10);
            awaitServed(node, "open");
            IdGenerator open = node.tag("open");
            eventually(() -> assertThat(node.status("open").buffered()).isPositive());
            proxy.refuse();
            proxy.cutAll();
            store.setCounter("new", 20);

            for (String name : List.of("listed", "new")) {
                eventually(
                        () -> assertThatThrownBy(() -> node.tag(name)).isInstanceOf(StoreUnavailableException.class));
            }
            assertThat(open.nextLong()).isEqualTo(1);

            proxy.heal();
            awaitServed(node, "listed");
            awaitServed(node, "new");
            assertThat(node.tag("listed").nextLong()).isEqualTo(11);
            assertThat(node.tag("new").nextLong()).isEqualTo(21);
            requireUnknown(node, "nobody");
        }
    }
}
