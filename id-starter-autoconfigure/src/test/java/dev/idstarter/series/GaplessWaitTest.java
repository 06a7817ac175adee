package dev.idstarter.series;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static dev.idstarter.series.SeriesContract.retried;
import static dev.idstarter.series.SeriesFixture.GAPLESS;
import static dev.idstarter.series.SeriesFixture.SERIES;
import static dev.idstarter.series.SeriesFixture.series;
import static dev.idstarter.series.SeriesFixture.transactions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.StopWatch;

/** When a gapless call on MySQL or MariaDB waits or loses, and how that ends. */
class GaplessWaitTest {

    @AutoClose
    private SqlBackend store;

    private Node node;

    private void start(Database database, String initSql) {
        store = SqlBackend.on(database);
        node = store.node()
                .with("timeout=1s")
                .tag("bill", SERIES, GAPLESS, "scope=tenant")
                .bean("dataSource", DataSource.class, () -> {
                    var pool = store.pool();
                    pool.setMaximumPoolSize(4);
                    pool.setConnectionInitSql(initSql);
                    return pool;
                })
                .start();
    }

    private long next(String tenant) {
        return transactions(node)
                .execute(status -> series(node, "bill").in(tenant).nextLong());
    }

    @Test
    void aConflictWithMariaDbsSnapshotCanBeRetried() {
        start(SqlServer.shared(Kind.MARIADB).newDatabase(), "SET innodb_snapshot_isolation = ON");
        JdbcTemplate jdbc = new JdbcTemplate(node.context().getBean(DataSource.class));
        next("a");

        assertThatThrownBy(() -> transactions(node).execute(status -> {
                    jdbc.queryForList("SELECT * FROM id_series");
                    CompletableFuture.runAsync(() -> next("a")).join();
                    return next("a");
                }))
                .isInstanceOf(ConcurrencyFailureException.class)
                .hasStackTraceContaining("Record has changed");
        List<Long> taken = flat(together(4, caller -> times(50, () -> retried(() -> next("a")))));

        assertThat(taken).containsExactlyInAnyOrderElementsOf(SeriesFixture.range(3, 202));
    }

    /** InnoDB turns the wait for a row that is rolled back into a lock on the gap where it was. */
    @Test
    void aFirstNumberThatIsRolledBackHoldsUpOnlyNewNeighboursAndOnlyUntilItsWaiterEnds() {
        start(SqlServer.shared(Kind.MYSQL).newDatabase(), null);
        transactions(node)
                .executeWithoutResult(status -> List.of("a", "m")
                        .forEach(tenant -> series(node, "bill").in(tenant).continueAfter(0)));
        CompletableFuture<Void> served = new CompletableFuture<>();
        CompletableFuture<Void> mayEnd = new CompletableFuture<>();
        CompletableFuture<Void> waiter = transactions(node).execute(status -> {
            next("c");
            Runnable wait = () -> transactions(node).executeWithoutResult(own -> {
                next("c");
                served.complete(null);
                mayEnd.join();
            });
            CompletableFuture<Void> started = CompletableFuture.runAsync(wait);
            eventually(() -> assertThat(store.sql().queryForObject(MySqlSeriesTest.WAITERS, Integer.class))
                    .isEqualTo(1));
            status.setRollbackOnly();
            return started;
        });
        CompletableFuture.anyOf(served, waiter).join();

        try {
            assertThatThrownBy(() -> next("d")).isInstanceOf(ConcurrencyFailureException.class);
            assertThat(List.of(next("a"), next("m"), next("n"))).containsExactly(1L, 1L, 1L);
        } finally {
            mayEnd.complete(null);
        }
        waiter.join();
        assertThat(next("d")).isEqualTo(1);
    }

    /** The server's own limit is 50 s. */
    @Test
    @Timeout(25)
    void aWaitEndsThoughTheDriverGetsNoConnectionToCancelIt() throws SQLException {
        SqlServer server = SqlServer.shared(Kind.MYSQL);
        Database database = server.newDatabase();
        start(database, null);
        next("a");
        AtomicReference<Throwable> failure = new AtomicReference<>();
        StopWatch wait = new StopWatch();

        try (Connection holder = database.connect()) {
            holder.setAutoCommit(false);
            holder.createStatement().execute("SELECT * FROM id_series FOR UPDATE");
            assertThatThrownBy(() -> transactions(node).executeWithoutResult(status -> {
                server.admin().execute("ALTER USER " + database.user() + " WITH MAX_USER_CONNECTIONS 1");
                wait.start();
                failure.set(catchThrowable(series(node, "bill").in("a")::nextLong));
                wait.stop();
            }));
            server.admin().execute("ALTER USER " + database.user() + " WITH MAX_USER_CONNECTIONS 0");
        }

        assertThat(failure.get())
                .isInstanceOf(StoreUnavailableException.class)
                .hasRootCauseInstanceOf(SocketTimeoutException.class);
        assertThat(wait.getTotalTimeSeconds())
                .as("the timeout, a second more, and room for a busy machine")
                .isLessThan(4);
        assertThat(retried(() -> next("a"))).isEqualTo(2);
    }
}
