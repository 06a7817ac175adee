package dev.idstarter.internal.jdbc;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.jdbc.Connections.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.util.ClassUtils;

/** Runs the starter's transactions, on connections that no caller is using. */
final class Database implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(Database.class);

    /** Data sources whose next connection may lead to another database, or be the caller's own. */
    private static final List<String> UNSAFE_SOURCES = List.of(
            "org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource",
            "org.springframework.jdbc.datasource.SingleConnectionDataSource",
            "com.baomidou.dynamic.datasource.ds.AbstractRoutingDataSource",
            "org.apache.shardingsphere.driver.jdbc.core.datasource.ShardingSphereDataSource");

    private final Connections connections;
    private final Patience patience;

    /**
     * Chooses between a private pool and sharing the application's.
     *
     * @param dedicated whether the user has set the data source aside for the counters
     */
    Database(DataSource source, boolean dedicated, Duration timeout) {
        requireOneDatabase(source);
        this.patience = Patience.within(timeout);
        HikariModel model = ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", Database.class.getClassLoader())
                ? HikariModel.of(source, !dedicated, patience)
                : null;
        this.connections = model != null ? new PrivatePool(model, patience) : new SharedPool(source, patience);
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
    <T> T transact(Function<Session, T> work) {
        try {
            Session session = connections.borrow();
            boolean committed = false;
            try {
                String limits = session.dialect.transactionLimits(patience);
                if (limits != null) {
                    session.jdbc.execute(limits);
                }
                T result = work.apply(session);
                session.connection.commit();
                committed = true;
                return result;
            } finally {
                session.release(committed);
            }
        } catch (SQLException e) {
            throw new DataAccessResourceFailureException(e.toString(), e);
        }
    }

    @Override
    public void close() {
        connections.close();
    }
}
