package dev.idstarter.testservers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.idstarter.testservers.SqlServer.Kind;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.Future;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The fault tests prove nothing unless each fault really strikes, on each server's own protocol. */
class SqlServerTest {

    @ParameterizedTest
    @EnumSource
    void eachFaultStrikesAndCommittedRowsOutliveThem(Kind kind) throws SQLException {
        SqlServer server = SqlServer.start(kind);
        try (server;
                TcpProxy proxy = TcpProxy.to(server.port())) {
            Database database = server.newDatabase();
            database.execute("create table t (n int)");

            loseSecondCommit(database, proxy, false);
            assertThat(rows(database)).isEqualTo(1);
            loseSecondCommit(database, proxy, true);
            assertThat(rows(database)).isEqualTo(3);

            try (Connection connection = database.connect()) {
                assertThat(connection.getMetaData().getDatabaseProductName()).isEqualToIgnoringCase(kind.name());
                connection.setNetworkTimeout(Runnable::run, 200);
                server.freeze();
                assertThatExceptionOfType(SQLException.class).isThrownBy(() -> execute(connection, "select 1"));
            }
            server.thaw();
            assertThat(rows(database)).isEqualTo(3);

            server.kill();
            assertThatExceptionOfType(SQLException.class).isThrownBy(database::connect);
            server.restart();
            assertThat(rows(database)).isEqualTo(3);
        }
        assertThat(server.folder()).doesNotExist();
        assertThatExceptionOfType(SQLException.class).isThrownBy(server.admin()::connect);
    }

    private static void loseSecondCommit(Database database, TcpProxy proxy, boolean onlyTheReply) throws SQLException {
        try (Connection connection =
                DriverManager.getConnection(database.urlThrough(proxy), database.user(), database.password())) {
            connection.setAutoCommit(false);
            execute(connection, "insert into t values (1)");
            connection.commit();
            Future<Void> cut = onlyTheReply ? proxy.cutAfter(TcpProxy.COMMIT) : proxy.cutBefore(TcpProxy.COMMIT);
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            execute(connection, "insert into t values (2)");
            assertThatExceptionOfType(SQLException.class).isThrownBy(connection::commit);
            assertThat(cut).isDone();
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        connection.createStatement().execute(sql);
    }

    private static int rows(Database database) throws SQLException {
        try (Connection connection = database.connect();
                ResultSet result = connection.createStatement().executeQuery("select count(*) from t")) {
            result.next();
            return result.getInt(1);
        }
    }
}
