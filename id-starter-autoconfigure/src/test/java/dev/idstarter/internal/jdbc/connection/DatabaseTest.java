package dev.idstarter.internal.jdbc.connection;

import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.jdbc.schema.Table;
import dev.idstarter.testservers.PgBouncer;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import dev.idstarter.testservers.TcpProxy;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Statements that commit themselves, and what the catalog says of a table. */
class DatabaseTest {

    private static final String ADVANCE = "UPDATE counter SET n = n + ? WHERE id = 1";

    private dev.idstarter.testservers.Database server;

    @AutoClose
    private Database database;

    private void create(Kind kind) {
        server = SqlServer.shared(kind).newDatabase();
        server.execute("CREATE TABLE counter (id int PRIMARY KEY, n int)", "INSERT INTO counter VALUES (1, 0)");
    }

    private void open(String url) {
        HikariDataSource pool = new SqlBackend(url, server.user(), server.password()).pool();
        database = new Database(pool, false, Duration.ofSeconds(1));
    }

    private int committed() {
        try (SqlBackend other = SqlBackend.on(server)) {
            return other.sql().queryForObject("SELECT n FROM counter", Integer.class);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anUpdateSendsNothingButItself(Kind kind) {
        create(kind);
        try (TcpProxy proxy = TcpProxy.to(server.port())) {
            open(server.urlThrough(proxy));
            database.transact(session -> session.jdbc.update(ADVANCE, 1));
            database.update(ADVANCE, 1);
            var extra = proxy.cutBefore(Pattern.compile("(?s)\\A(?!.* counter )"));

            assertThat(times(3, () -> database.update(ADVANCE, 1))).containsOnly(1);
            assertThat(database.update(ADVANCE + " AND n = ?", 1, 4)).isZero();
            assertThat(database.query("SELECT n FROM counter WHERE id = ?", (row, i) -> row.getInt(1), 1))
                    .containsExactly(5);

            assertThat(extra).isNotDone();
            assertThat(committed()).isEqualTo(5);
            proxy.heal();
            assertThatThrownBy(() -> database.transact(session -> {
                        session.jdbc.update(ADVANCE, 1);
                        return session.jdbc.update("INSERT INTO counter VALUES (1, 0)");
                    }))
                    .isInstanceOf(DuplicateKeyException.class);
            assertThat(committed()).isEqualTo(5);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anUpdateOnASharedPoolIsCommitted(Kind kind) {
        create(kind);
        database = new Database(
                new DriverManagerDataSource(server.url(), server.user(), server.password()),
                true,
                Duration.ofSeconds(1));

        assertThat(database.update(ADVANCE, 7)).isEqualTo(1);
        assertThat(committed()).isEqualTo(7);
    }

    @ParameterizedTest
    @EnumSource
    void theServerEndsAnUpdatesWaitForALock(Kind kind) throws SQLException {
        create(kind);
        open(server.url());
        try (Connection other = server.connect()) {
            other.setAutoCommit(false);
            other.createStatement().execute("UPDATE counter SET n = 9");

            assertThatThrownBy(() -> database.update(ADVANCE, 1))
                    .isInstanceOf(DataAccessException.class)
                    .rootCause()
                    .hasMessageFindingMatch("Lock wait timeout|canceling statement");
        }
    }

    @Test
    void aSilentHostThatIsWrittenWithPropertiesIsGivenUp() {
        create(Kind.MYSQL);
        try (TcpProxy proxy = TcpProxy.to(server.port())) {
            open(server.urlThrough(proxy).replaceFirst("//(.+?):(\\d+)", "//(host=$1,port=$2)"));
            database.update(ADVANCE, 1);
            proxy.blackHole();

            assertThatThrownBy(() -> database.update(ADVANCE, 1)).hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void aTransactionThatTheDriverHasReplayedIsNotCommitted() {
        create(Kind.MARIADB);
        try (TcpProxy proxy = TcpProxy.to(server.port())) {
            open(server.urlThrough(proxy).replace("mariadb:", "mariadb:sequential:") + "&transactionReplay=true");

            assertThatThrownBy(() -> database.transact(session -> {
                        int claimed = session.jdbc.update(ADVANCE + " AND n = 0", 1);
                        proxy.cutAll();
                        server.execute("UPDATE counter SET n = 1");
                        session.jdbc.execute("SELECT 1");
                        return claimed;
                    }))
                    .hasMessageContaining("replayed the transaction");
            assertThat(database.<Integer>transact(session -> session.jdbc.update(ADVANCE, 1)))
                    .isEqualTo(1);
        }
    }

    @Test
    void aLockWaitEndsBehindPgBouncerToo() throws SQLException {
        create(Kind.POSTGRESQL);
        try (PgBouncer bouncer = PgBouncer.before(server);
                Connection other = server.connect()) {
            open(bouncer.url());
            other.setAutoCommit(false);
            other.createStatement().execute("UPDATE counter SET n = 9");

            assertThatThrownBy(() -> database.update(ADVANCE, 1)).hasMessageContaining("canceling statement");
        }
    }

    @Test
    void anUpdateThatLosesUnderAStricterIsolationCountsNoRow() {
        create(Kind.POSTGRESQL);
        server.execute("ALTER ROLE CURRENT_USER SET default_transaction_isolation = serializable");
        open(server.url());
        String slowly = ADVANCE + " AND pg_sleep(0.01) IS NOT NULL";

        List<Integer> counts = flat(together(4, i -> times(20, () -> database.update(slowly, 1))));

        assertThat(counts).containsOnly(0, 1).filteredOn(count -> count == 1).hasSize(committed());
    }

    @Test
    void aRefusalKeepsItsTypeAndGivesTheServersReason() {
        create(Kind.MARIADB);
        open(server.url());

        assertThatThrownBy(() -> database.update("DELETE FROM gone"))
                .isInstanceOf(BadSqlGrammarException.class)
                .hasMessageContaining("gone' doesn't exist");
    }

    @Test
    void anUnloggedTableIsARisk() {
        create(Kind.POSTGRESQL);
        open(server.url());
        assertThat(Table.describe(database, Dialect.POSTGRESQL, "counter").risks())
                .isEmpty();

        server.execute("ALTER TABLE counter SET UNLOGGED");

        assertThat(Table.describe(database, Dialect.POSTGRESQL, "public.Counter")
                        .risks())
                .singleElement()
                .asString()
                .contains("ALTER TABLE public.Counter SET LOGGED");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "jdbc:mysql://a:3306/db?sessionVariables=x=1,y=2 | true",
                "jdbc:postgresql://a/db?currentSchema=x,y&sslrootcert=file://a,b | true",
                "jdbc:mysql://(host=a,port=3306)/db | true",
                "jdbc:mysql://address=(host=a)(sessionVariables=x=1,y=2)/db | true",
                "jdbc:mysql://(host=a,port=3306),(host=b,port=3306)/db | false",
                "jdbc:mysql:replication://a,b/db | false",
                "jdbc:mysql+srv://cluster/db | false",
                "jdbc:aws-wrapper:postgresql://a:5432,b:5432/db | false"
            })
    void onlyAConnectionWithOneHostIsEverCut(String url, boolean mayBeCut) {
        assertThat(Timeouts.mayDisconnect(url)).isEqualTo(mayBeCut);
    }
}
