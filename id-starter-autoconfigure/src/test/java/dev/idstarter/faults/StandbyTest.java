package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A commit of PostgreSQL counts only once its synchronous standby has it. */
class StandbyTest {

    private static final List<String> TAGS = List.of("segment", "sharded", "series");
    private static final String WAITING = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

    private static Node.Builder node(SqlBackend store) {
        return store.node()
                .with("timeout=1500ms")
                .tag("segment", "step=10", "max-buffer=0")
                .tag("sharded", "strategy=sharded-step", "shards=1")
                .tag("series", "strategy=series");
    }

    private static void awaitStandby(SqlServer server, String name) {
        server.admin()
                .execute("ALTER SYSTEM SET synchronous_standby_names = '" + name + "'", "SELECT pg_reload_conf()");
        // The checkpointer passes the change on to the other processes.
        eventually(() -> {
            try (SqlBackend admin = SqlBackend.on(server.admin())) {
                assertThat(admin.sql().queryForObject("SHOW synchronous_standby_names", String.class))
                        .isEqualTo(name);
            }
        });
        server.admin().execute("CHECKPOINT");
    }

    private static void assertNothingIsIssued(Node node) {
        together(
                TAGS.size(),
                i -> assertThatThrownBy(node.tag(TAGS.get(i))::nextLong)
                        .as(TAGS.get(i))
                        .isInstanceOf(StoreUnavailableException.class));
    }

    @ParameterizedTest
    @ValueSource(strings = {"synchronous_commit = on", "synchronous_commit = local", "synchronous_commit = off"})
    void nothingIsIssuedWhileTheStandbyIsAway(String setting) {
        try (FaultSite site = new FaultSite(FaultSite.Store.POSTGRESQL)) {
            SqlServer server = (SqlServer) site.server;
            site.database.execute("ALTER ROLE CURRENT_USER SET " + setting);
            Node node = node(site.sql()).start();
            TAGS.forEach(tag -> times(3, node.tag(tag)::nextLong));

            awaitStandby(server, "absent");
            try {
                assertNothingIsIssued(node);
            } finally {
                awaitStandby(server, "");
            }

            TAGS.forEach(tag -> await().ignoreException(StoreUnavailableException.class)
                    .until(node.tag(tag)::nextLong, number -> number > 3));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitWhoseWaitAnOperatorCancelsIsAnUnknownOutcome(boolean privatePool) {
        try (FaultSite site = new FaultSite(FaultSite.Store.POSTGRESQL);
                SqlBackend admin = SqlBackend.on(((SqlServer) site.server).admin());
                var pool = site.sql().pool();
                var database = new dev.idstarter.internal.jdbc.connection.Database(
                        privatePool
                                ? pool
                                : new DriverManagerDataSource(
                                        pool.getJdbcUrl(), pool.getUsername(), pool.getPassword()),
                        true,
                        Duration.ofSeconds(20))) {
            site.database.execute(
                    "CREATE TABLE counter AS SELECT 0 AS n", "ALTER ROLE CURRENT_USER SET client_min_messages = error");
            database.update("UPDATE counter SET n = n + 1");

            awaitStandby((SqlServer) site.server, "absent");
            try {
                var update = CompletableFuture.supplyAsync(() -> database.update("UPDATE counter SET n = n + 1"));
                eventually(() -> assertThat(admin.sql().queryForList("SELECT pg_cancel_backend(pid)" + WAITING))
                        .isNotEmpty());

                assertThatThrownBy(update::join).hasMessageContaining("a failover may lose the commit");
            } finally {
                awaitStandby((SqlServer) site.server, "");
            }
        }
    }

    @Test
    void aGaplessNumberMakesItsTransactionAskForTheFullCommit() {
        try (FaultSite site = new FaultSite(FaultSite.Store.POSTGRESQL);
                SqlBackend admin = SqlBackend.on(((SqlServer) site.server).admin())) {
            site.database.execute("ALTER ROLE CURRENT_USER SET synchronous_commit = off");
            Node node = site.sql()
                    .node()
                    .tag("bill", "strategy=series", "gapless=true")
                    .start();
            var transactions = new TransactionTemplate(
                    new JdbcTransactionManager(node.context().getBean(DataSource.class)));
            CompletableFuture<Long> number;

            awaitStandby((SqlServer) site.server, "absent");
            try {
                number = CompletableFuture.supplyAsync(
                        () -> transactions.execute(status -> node.tag("bill").nextLong()));
                eventually(() -> assertThat(admin.sql().queryForList("SELECT pid" + WAITING))
                        .isNotEmpty());
                assertThat(number).isNotDone();
            } finally {
                awaitStandby((SqlServer) site.server, "");
            }

            assertThat(number.join()).isEqualTo(1);
        }
    }

    @Test
    @Tag("slow")
    void aStandbyThatWasAwayRepeatsNothingOnceItIsPromoted() {
        try (SqlServer primary = SqlServer.start(Kind.POSTGRESQL);
                SqlServer standby = SqlServer.startStandbyOf(primary)) {
            awaitStandby(primary, "*");
            Database database = primary.newDatabase();
            List<String> issued = new ArrayList<>();
            try (SqlBackend store = SqlBackend.on(database)) {
                Node node = node(store)
                        .with("timeout=3s")
                        .tag("snowflake", "strategy=snowflake")
                        .start();
                TAGS.forEach(tag ->
                        issued.addAll(times(100, () -> tag + node.tag(tag).nextLong())));
                issued.add("snowflake" + node.tag("snowflake").nextLong());

                standby.kill();
                assertNothingIsIssued(node);
                assertNothingIsIssued(node);
                primary.kill();
            }

            standby.restart();
            standby.admin().execute("SELECT pg_promote()");
            try (SqlBackend promoted = SqlBackend.on(new Database(
                    Kind.POSTGRESQL, standby.port(), database.name(), database.user(), database.password()))) {
                Node node =
                        node(promoted).tag("snowflake", "strategy=snowflake").start();
                TAGS.forEach(tag ->
                        issued.addAll(times(100, () -> tag + node.tag(tag).nextLong())));
                issued.add("snowflake" + node.tag("snowflake").nextLong());
            }

            assertThat(issued).doesNotHaveDuplicates();
        }
    }
}
