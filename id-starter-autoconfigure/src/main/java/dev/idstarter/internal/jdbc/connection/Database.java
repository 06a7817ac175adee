package dev.idstarter.internal.jdbc.connection;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.jdbc.connection.Connections.Session;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.util.ClassUtils;

/** Runs the starter's statements and transactions, on connections that no caller is using. */
public final class Database implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(Database.class);

    /** Data sources whose next connection may lead to another database, or be the caller's own. */
    private static final List<String> UNSAFE_SOURCES = List.of(
            "org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource",
            "org.springframework.jdbc.datasource.SingleConnectionDataSource",
            "com.baomidou.dynamic.datasource.ds.AbstractRoutingDataSource",
            "org.apache.shardingsphere.driver.jdbc.core.datasource.ShardingSphereDataSource");

    private static final String SERIALIZATION_FAILURE = "40001";

    /** MySQL's driver gives it the state of a serialization failure. */
    private static final int LOCK_WAIT_TIMEOUT = 1205;

    private final Connections connections;
    private volatile boolean serverChecked;

    /**
     * Chooses between a private pool and sharing the application's.
     *
     * @param dedicated whether the user has set the data source aside for the counters
     */
    public Database(DataSource source, boolean dedicated, Duration timeout) {
        requireOneDatabase(source);
        Timeouts timeouts = Timeouts.within(timeout);
        HikariConnections model =
                ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", Database.class.getClassLoader())
                        ? HikariConnections.of(source, !dedicated, timeouts)
                        : null;
        this.connections = model != null ? new PrivatePool(model, timeouts) : new SharedPool(source, timeouts);
        if (model == null && !dedicated && !(source instanceof EmbeddedDatabase)) {
            LOG.warn("The counters share the application's DataSource ("
                    + source.getClass().getName()
                    + "), which is no Hikari pool. When callers hold all its connections, reservations time out."
                    + " Declare a small second DataSource with @Bean(defaultCandidate = false) and @IdDataSource.");
        }
    }

    private static void requireOneDatabase(DataSource source) {
        for (String name : UNSAFE_SOURCES) {
            ClassLoader loader = Database.class.getClassLoader();
            if (ClassUtils.isPresent(name, loader) && wraps(source, ClassUtils.resolveClassName(name, loader))) {
                throw new SetupException(
                        "The DataSource for the counters is a " + ClassUtils.getShortName(name)
                                + ". Reservations need connections of their own that always lead to the same primary.",
                        "Declare a DataSource for that database with @Bean(defaultCandidate = false) and @IdDataSource.");
            }
        }
    }

    private static boolean wraps(DataSource source, Class<?> type) {
        try {
            return type.isInstance(source) || source.isWrapperFor(type);
        } catch (SQLException e) {
            return false;
        }
    }

    /** Returns only after the commit has been acknowledged. */
    public <T> T transact(Function<Session, T> work) {
        return run(false, work);
    }

    /**
     * Runs one statement that commits itself: one round trip on a private connection.
     *
     * @return the row count, once the server has acknowledged the commit; 0 if it has undone the statement in favour of a
     *     concurrent one
     */
    public int update(String sql, @Nullable Object... args) {
        try {
            return run(true, session -> update(session, sql, args));
        } catch (DataAccessException e) {
            if (lostToConcurrentWrite(e)) {
                return 0;
            }
            throw e;
        }
    }

    private static int update(Session session, String sql, @Nullable Object[] args) {
        return Objects.requireNonNull(session.jdbc.execute(sql, (PreparedStatement statement) -> {
            new ArgumentPreparedStatementSetter(args).setValues(statement);
            int rows = statement.executeUpdate();
            session.dialect.requireDurable(statement::getWarnings);
            return rows;
        }));
    }

    /** One plain read, as cheap as {@link #update}. Middleware may answer it from a copy that lags. */
    public <T> List<T> query(String sql, RowMapper<T> mapper, @Nullable Object... args) {
        return read(session -> session.jdbc.query(sql, mapper, args));
    }

    /** As {@link #query}, for work that sends one statement. */
    public <T> T read(Function<Session, T> work) {
        return run(true, work);
    }

    private <T> T run(boolean oneStatement, Function<Session, T> work) {
        try {
            Session session = connections.borrow();
            boolean ended = false;
            boolean inTransaction = true;
            try {
                inTransaction = session.begin(oneStatement);
                if (!serverChecked) {
                    session.dialect.requireUsableServer(session.jdbc);
                    serverChecked = true;
                }
                String began = inTransaction ? TransactionMark.replayingSession(session.connection, session.url) : null;
                T result = work.apply(session);
                if (inTransaction) {
                    session.commit(began);
                }
                ended = true;
                return result;
            } catch (DataAccessException e) {
                // Losing a race is routine, and leaves the connection sound.
                ended = !inTransaction && lostToConcurrentWrite(e);
                throw e instanceof BadSqlGrammarException refused && e.getCause() instanceof SQLException reason
                        ? new RefusedStatementException(String.valueOf(refused.getSql()), reason)
                        : e;
            } finally {
                session.release(ended);
            }
        } catch (SQLException e) {
            throw new DataAccessResourceFailureException(e.toString(), e);
        }
    }

    private static boolean lostToConcurrentWrite(DataAccessException e) {
        return e.getCause() instanceof SQLException sql
                && SERIALIZATION_FAILURE.equals(sql.getSQLState())
                && sql.getErrorCode() != LOCK_WAIT_TIMEOUT;
    }

    public void disconnect() {
        connections.closeIdle();
    }

    @Override
    public void close() {
        connections.close();
    }
}
