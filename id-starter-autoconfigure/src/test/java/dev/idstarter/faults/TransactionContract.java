package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.SLACK;
import static dev.idstarter.faults.Calls.since;
import static dev.idstarter.faults.Calls.untilItFails;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.testservers.SqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.apache.tomcat.jdbc.pool.PoolProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** How both strategies keep clear of the application's transactions, locks and pool on each SQL server. */
abstract class TransactionContract {

    private static final Map<String, String> RESERVATION =
            Map.of("segment", "UPDATE leafsegment", "sharded", "UPDATE id_sequence");

    @RegisterExtension
    final Logs logs = new Logs();

    private final Store store;
    private FaultSite site;

    TransactionContract(Store store) {
        this.store = store;
    }

    @BeforeEach
    void open() {
        site = new FaultSite(store);
    }

    @AfterEach
    void close() {
        if (site != null) {
            site.close();
        }
    }

    private Node.Builder on(DataSource source) {
        return site.node().bean("dataSource", DataSource.class, () -> source);
    }

    /** This pool resets nothing when a connection comes back. */
    private org.apache.tomcat.jdbc.pool.DataSource tomcat(int size) {
        PoolProperties pool = new PoolProperties();
        pool.setUrl(site.database.url());
        pool.setUsername(site.database.user());
        pool.setPassword(site.database.password());
        pool.setDriverClassName(DatabaseDriver.fromJdbcUrl(pool.getUrl()).getDriverClassName());
        pool.setInitialSize(1);
        pool.setMaxActive(size);
        pool.setMaxIdle(size);
        pool.setMinIdle(1);
        return new org.apache.tomcat.jdbc.pool.DataSource(pool);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "auto-commit off", "read-only", "shared and transaction-aware"})
    void rollbackOfTheCallerDoesNotReissueIds(String variant) {
        try (HikariDataSource hikari = site.sql().pool()) {
            hikari.setAutoCommit(!variant.equals("auto-commit off"));
            DataSource source = variant.startsWith("shared")
                    ? new TransactionAwareDataSourceProxy(new TappedDataSource(site.database))
                    : hikari;
            Node a = on(source)
                    .with("tags[segment].step=1", "tags[segment].prefill=false")
                    .start();
            Node b = site.node().start();
            site.sql().sql().execute("CREATE TABLE orders (id bigint)");
            TransactionTemplate transaction = new TransactionTemplate(new DataSourceTransactionManager(source));
            transaction.setReadOnly(variant.equals("read-only"));

            for (String tag : site.tags()) {
                List<Long> ids = new ArrayList<>();
                transaction.executeWithoutResult(status -> {
                    new JdbcTemplate(source)
                            .execute(
                                    transaction.isReadOnly()
                                            ? "SELECT * FROM orders"
                                            : "INSERT INTO orders VALUES (1)");
                    // More than is held, so that the reservation happens inside the transaction.
                    LongStream.of(a.tag(tag).nextLongs(5)).forEach(ids::add);
                    status.setRollbackOnly();
                });
                ids.addAll(times(20, b.tag(tag)::nextLong));
                ids.addAll(times(20, a.tag(tag)::nextLong));

                assertThat(ids).hasSize(45).doesNotHaveDuplicates();
            }
            assertThat(site.sql().rows("orders")).isEmpty();
        }
    }

    @Test
    void callersThatHoldTheWholePoolStillGetIds() {
        HikariDataSource pool = site.sql().pool();
        Node node = on(pool).with("tags[segment].step=1", "tags[segment].prefill=false")
                .start();
        site.sql().sql().execute("CREATE TABLE orders (id bigint PRIMARY KEY, no bigint UNIQUE)");
        TransactionTemplate transaction = new TransactionTemplate(new DataSourceTransactionManager(pool));

        together(
                8,
                i -> transaction.execute(status -> new JdbcTemplate(pool)
                        .update(
                                "INSERT INTO orders VALUES (?, ?)",
                                node.tag("segment").nextLong(),
                                node.tag("sharded").nextLong())));

        assertThat(pool.getMaximumPoolSize()).isEqualTo(2);
        assertThat(site.sql().rows("orders")).hasSize(8);
        assertThat(logs.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"throws, private", "reply lost, private", "throws, shared", "reply lost, shared"})
    void aCommitOfUnknownOutcomeIssuesNothingAndLeaksNothing(String fault, String pool) {
        TappedDataSource tap = new TappedDataSource(site.database);
        Node node = on(pool.equals("private") ? tap.behindHikari() : tap).start();

        for (String tag : site.tags()) {
            List<Long> doubtful = new CopyOnWriteArrayList<>();
            List<Long> numbers = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                tap.atCommitOf(RESERVATION.get(tag), real -> {
                    if (fault.equals("reply lost")) {
                        doubtful.add(highestNumber(real, tag));
                        real.commit();
                    }
                    throw new SQLException("Connection reset", "08S01");
                });
                while (tap.isArmed()) {
                    numbers.add(node.tag(tag).nextLong() % 100_000_000);
                }
                node.tag(tag)
                        .nextStrings(tag.equals("segment") ? 25 : 1)
                        .forEach(id -> numbers.add(node.tag(tag).parse(id).number()));
            }
            Node other = site.node().start();
            times(20, () -> numbers.add(other.tag(tag).nextLong() % 100_000_000));

            assertThat(node.status(tag).failed().count()).isEqualTo(10);
            assertThat(doubtful).hasSize(fault.equals("reply lost") ? 10 : 0);
            assertThat(numbers).doesNotHaveDuplicates().noneMatch(doubtful::contains);
        }
        assertThat(tap.open).hasSizeLessThanOrEqualTo(StoreExecutor.THREADS);
        node.close();
        eventually(() -> assertThat(tap.open).isEmpty());
    }

    private static long highestNumber(Connection connection, String tag) {
        return new JdbcTemplate(new SingleConnectionDataSource(connection, true))
                .queryForObject(
                        tag.equals("segment")
                                ? "SELECT max_id FROM leafsegment"
                                : "SELECT current_value FROM id_sequence",
                        Long.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPEATABLE READ", "SERIALIZABLE"})
    void aStricterDefaultIsolationCausesNoFailure(String level) {
        boolean postgres = store == Store.POSTGRESQL;
        String session =
                (postgres ? "SET SESSION CHARACTERISTICS AS" : "SET SESSION") + " TRANSACTION ISOLATION LEVEL ";
        if (postgres) {
            site.database.execute("ALTER ROLE CURRENT_USER SET default_transaction_isolation = '" + level + "'");
        }
        HikariDataSource hikari = site.sql().pool();
        hikari.setTransactionIsolation("TRANSACTION_" + level.replace(' ', '_'));
        hikari.setConnectionInitSql(session + level);
        var shared = tomcat(4);
        shared.setInitSQL(session + level);
        List<Node> nodes = List.of(on(hikari).start(), on(shared).start());

        for (String tag : site.tags()) {
            assertThat(flat(together(8, i -> times(20, nodes.get(i % 2).tag(tag)::nextLong))))
                    .doesNotHaveDuplicates();
            assertThat(nodes).allMatch(node -> node.status(tag).failed().count() == 0);
        }
    }

    /** A proxy keeps to one server connection for the length of a transaction, and no longer. */
    @Test
    void nothingIsReadFromTheSessionOrOutsideATransaction() {
        TappedDataSource tap = new TappedDataSource(site.database);
        Node node = on(tap.behindHikari()).start();

        site.tags().forEach(tag -> times(25, node.tag(tag)::nextLong));

        assertThat(tap.count("UPDATE leafsegment")).isGreaterThan(1);
        assertThat(tap.count("UPDATE id_sequence")).isEqualTo(25);
        assertThat(tap.sent)
                .noneMatch(sent -> sent.sql().matches("(?is).*(last_insert_id|currval|lastval|[^@]@\\w).*"))
                .allMatch(sent ->
                        sent.inTransaction() || sent.sql().matches("(?s)(SET SESSION|SHOW VARIABLES|UPDATE) .*"));
    }

    @Test
    void aStatementThatCommitsItselfMeetsTheSameTraps() {
        TappedDataSource tap = new TappedDataSource(site.database);
        site.database.execute("CREATE TABLE orders (id bigint)");
        JdbcTemplate jdbc = new JdbcTemplate(tap);

        for (int id : List.of(1, 2)) {
            tap.atCommitOf("INSERT", real -> {
                if (id == 2) {
                    real.commit();
                }
                throw new SQLException("Connection reset", "08S01");
            });
            assertThatThrownBy(() -> jdbc.update("INSERT INTO orders VALUES (?)", id))
                    .hasMessageContaining("Connection reset");
        }

        assertThat(jdbc.queryForList("SELECT id FROM orders", Long.class)).containsExactly(2L);
    }

    @Test
    void aLockedRowHoldsUpNeitherOtherTagsNorWhatItsOwnTagHolds() throws SQLException {
        site.sql().createExistingTables();
        Node node = site.node()
                .with("timeout=500ms")
                .tag("free", "step=1", "headroom=0")
                .start();
        try (Connection other = site.database.connect();
                Statement statement = other.createStatement()) {
            other.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            other.setAutoCommit(false);
            statement.execute("UPDATE leafsegment SET step = 11 WHERE biz_tag = 'segment'");

            assertThat(times(10, node.tag("segment")::nextLong)).endsWith(10L);
            assertThat(node.status("segment").waits()).isZero();
            CompletableFuture<Calls.Failure> dry =
                    CompletableFuture.supplyAsync(() -> untilItFails(node.tag("segment")));
            while (node.status("segment").failed().count() < 2) {
                node.tag("free").nextLong();
                node.tag("sharded").nextLong();
            }
            assertThat(dry.join().thrown()).isInstanceOf(StoreUnavailableException.class);
            assertThat(node.status("free").failed().count()).isZero();
            other.rollback();
        }
        Calls.assertBackWithinThreeSeconds(node, site.tags());
    }

    /** The server sees open connections that say nothing more, as when a node freezes or loses its network. */
    @Tag("slow")
    @Test
    void nodesThatFallSilentInATransactionLoseTheirLocks() throws InterruptedException {
        TappedDataSource own = new TappedDataSource(site.database);
        TappedDataSource shared = new TappedDataSource(site.database);
        List<Node> silent = List.of(
                on(own.behindHikari()).with("timeout=1s").start(),
                on(shared).with("timeout=1s").start());
        Node other = site.node().start();
        CountDownLatch locked = new CountDownLatch(2);
        CountDownLatch over = new CountDownLatch(1);
        TappedDataSource.Commit never = real -> {
            locked.countDown();
            Calls.hang(over);
            throw new SQLException("Gone");
        };
        own.fallSilentAfter(RESERVATION.get("segment"), never);
        shared.fallSilentAfter(RESERVATION.get("sharded"), never);
        try {
            together(2, i -> untilItFails(silent.get(i).tag(site.tags().get(i))));
            assertThat(locked.await(5, TimeUnit.SECONDS)).isTrue();
            silent.forEach(Node::close);
            long began = System.nanoTime();

            for (String tag : site.tags()) {
                await().pollDelay(Duration.ZERO)
                        .atMost(Duration.ofSeconds(20))
                        .ignoreException(StoreUnavailableException.class)
                        .until(() -> other.tag(tag).nextLongs(25).length == 25);
            }

            assertThat(since(began))
                    .isLessThan(Duration.ofSeconds(store == Store.MYSQL ? 8 : 2).plus(SLACK));
        } finally {
            over.countDown();
        }
    }

    @Test
    void anotherKindOfPoolIsSharedWithAWarningAndGetsItsConnectionBackUnchanged() throws SQLException {
        var pool = tomcat(1);
        pool.setDefaultReadOnly(true);
        pool.setDefaultTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        List<Object> before = settingsOf(pool);

        Node node = on(pool).start();
        site.tags().forEach(tag -> times(25, node.tag(tag)::nextLong));

        assertThat(settingsOf(pool)).isEqualTo(before);
        assertThat(pool.getCreatedCount()).isEqualTo(1);
        assertThat(logs.warnings()).singleElement().asString().contains("tomcat", "@IdDataSource");

        site.sql().sql().execute("ALTER TABLE id_sequence ADD CONSTRAINT low CHECK (current_value <= 25)");
        Node failing = on(pool).with("timeout=200ms").start();
        assertThat(untilItFails(failing.tag("sharded")).thrown()).hasMessageContaining("low");
        assertThat(settingsOf(pool)).isEqualTo(before);
    }

    private List<Object> settingsOf(DataSource pool) throws SQLException {
        String limits = switch (store) {
            case POSTGRESQL ->
                "current_setting('statement_timeout') a, current_setting('idle_in_transaction_session_timeout') b";
            case MARIADB ->
                "@@wait_timeout, @@lock_wait_timeout, @@innodb_lock_wait_timeout, @@idle_transaction_timeout";
            default -> "@@wait_timeout, @@lock_wait_timeout, @@innodb_lock_wait_timeout";
        };
        try (Connection connection = pool.getConnection()) {
            return List.of(
                    connection.getAutoCommit(),
                    connection.isReadOnly(),
                    connection.getTransactionIsolation(),
                    connection.getNetworkTimeout(),
                    new JdbcTemplate(new SingleConnectionDataSource(connection, true)).queryForMap("SELECT " + limits));
        }
    }

    @Test
    void thePrivatePoolFollowsAChangedPassword() {
        Node node = site.nodeBehindProxy().start();
        String change = store == Store.POSTGRESQL ? " PASSWORD 'rotated'" : " IDENTIFIED BY 'rotated'";

        ((SqlServer) site.server).admin().execute("ALTER USER " + site.database.user() + change);
        node.context().getBean(HikariDataSource.class).setPassword("rotated");
        site.proxy.cutAll();

        for (String tag : site.tags()) {
            assertThat(node.tag(tag).nextLongs(25)).hasSize(25);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"segment", "sharded"})
    void aCheckWhoseReplyIsOvertakenRaisesNoAlarm(String tag) throws InterruptedException {
        TappedDataSource tap = new TappedDataSource(site.database);
        Node node = on(tap.behindHikari()).with("verify-interval=20ms").start();
        node.tag(tag).nextLong();
        String check = tag.equals("segment") ? "WHERE biz_tag IN" : "WHERE name LIKE";

        TappedDataSource.Held stale = tap.holdReplyTo(check);
        assertThat(stale.reached().await(5, TimeUnit.SECONDS)).isTrue();
        times(40, node.tag(tag)::nextLong);
        long checks = tap.count(check);
        stale.released().countDown();

        eventually(() -> assertThat(tap.count(check)).isGreaterThan(checks + 1));
        assertThat(node.status(tag).state()).isEqualTo(State.ISSUING);
        assertThat(site.backend.state(tag, "stops")).isEqualTo("0");
    }

    @Test
    void aReservationWhoseReplyIsOvertakenRaisesNoAlarm() throws InterruptedException {
        TappedDataSource tap = new TappedDataSource(site.database);
        Node node = on(tap.behindHikari())
                .with("verify-interval=20ms", "tags[sharded].shards=2")
                .start();
        Node other = site.node().with("tags[sharded].shards=2").start();

        for (String tag : site.tags()) {
            TappedDataSource.Held late = tap.holdReplyTo(RESERVATION.get(tag));
            CompletableFuture<List<Long>> first =
                    CompletableFuture.supplyAsync(() -> times(11, node.tag(tag)::nextLong));
            assertThat(late.reached().await(5, TimeUnit.SECONDS)).isTrue();
            List<Long> ids = new ArrayList<>(times(30, other.tag(tag)::nextLong));
            long checks = tap.count("id_tag_state WHERE tag IN");
            eventually(() -> assertThat(tap.count("id_tag_state WHERE tag IN")).isGreaterThan(checks + 4));
            late.released().countDown();
            ids.addAll(first.join());
            ids.addAll(times(30, node.tag(tag)::nextLong));

            assertThat(ids).doesNotHaveDuplicates();
            assertThat(site.backend.state(tag, "stops")).isEqualTo("0");
        }
    }
}
