package dev.idstarter.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Where store threads get connections. */
interface Connections extends AutoCloseable {

    /** A connection that is writable, READ COMMITTED and not auto-committing, and that gives up on a silent server. */
    abstract class Session {
        final Connection connection;
        final Dialect dialect;
        final JdbcTemplate jdbc;

        Session(Connection connection) throws SQLException {
            this.connection = connection;
            this.dialect = Dialect.of(connection);
            this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, false));
        }

        /** Ends the use of the session, and with it any transaction that was not committed. */
        abstract void release(boolean committed);
    }

    Session borrow() throws SQLException;

    @Override
    void close();
}
