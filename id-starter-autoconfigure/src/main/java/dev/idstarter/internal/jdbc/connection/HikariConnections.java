package dev.idstarter.internal.jdbc.connection;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import com.zaxxer.hikari.util.DriverDataSource;
import com.zaxxer.hikari.util.PropertyElf;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.util.ClassUtils;

/** Opens connections as the application's Hikari pool does, with the credentials that it has at the time. */
final class HikariConnections {

    private static final boolean HIKARI_7 = ClassUtils.isPresent(
            "com.zaxxer.hikari.HikariCredentialsProvider", HikariConnections.class.getClassLoader());

    /** Makes Hikari call getters that a subclass overrides, as for passwords that are short-lived tokens. */
    private static final String LEGACY_SWITCH = "com.zaxxer.hikari.legacy.supportUserPassDataSourceOverride";

    private final DataSource source;
    private final Timeouts timeouts;
    private final HikariDataSource pool;
    private final DataSource driver;

    private HikariConnections(DataSource source, Timeouts timeouts, HikariDataSource pool, DataSource driver) {
        this.source = source;
        this.timeouts = timeouts;
        this.pool = pool;
        this.driver = driver;
    }

    /**
     * Null if the data source is no Hikari pool, or gets its connections by JNDI.
     *
     * @param throughWrappers whether to look behind proxies
     */
    static @Nullable HikariConnections of(DataSource source, boolean throughWrappers, Timeouts timeouts) {
        HikariDataSource pool = throughWrappers || source instanceof HikariDataSource ? poolBehind(source) : null;
        DataSource driver = pool == null ? null : driverOf(pool, timeouts);
        return pool == null || driver == null ? null : new HikariConnections(source, timeouts, pool, driver);
    }

    private static @Nullable HikariDataSource poolBehind(DataSource source) {
        HikariDataSource pool = DataSourceUnwrapper.unwrap(source, HikariConfigMXBean.class, HikariDataSource.class);
        // A scoped proxy can be a HikariDataSource itself, and stays the same when its target is replaced.
        return pool instanceof ScopedObject scoped ? (HikariDataSource) scoped.getTargetObject() : pool;
    }

    /** The model of the pool that the data source leads to now, which is another one after a refresh. */
    HikariConnections current() throws SQLException {
        HikariConnections current = pool.equals(poolBehind(source)) ? this : of(source, true, timeouts);
        if (current == null) {
            throw new SQLException("The DataSource no longer leads to a Hikari pool. Check its refreshed settings.");
        }
        return current;
    }

    boolean hasPoolOf(HikariConnections other) {
        return pool.equals(other.pool);
    }

    private static @Nullable DataSource driverOf(HikariDataSource pool, Timeouts timeouts) {
        if (pool.getDataSource() != null) {
            return pool.getDataSource();
        }
        Properties properties = PropertyElf.copyProperties(pool.getDataSourceProperties());
        if (pool.getDataSourceClassName() != null) {
            DataSource driver = BeanUtils.instantiateClass(
                    ClassUtils.resolveClassName(pool.getDataSourceClassName(), null), DataSource.class);
            PropertyElf.setTargetFromProperties(driver, properties);
            return driver;
        }
        String url = pool.getJdbcUrl();
        if (url == null) {
            return null;
        }
        // A connection's own network timeout can be set only after the handshake, which a frozen server never finishes.
        if (takesTimeouts(url)) {
            int limit = url.contains(":postgresql:") ? timeouts.statementSeconds() : timeouts.networkMillis();
            properties.setProperty("connectTimeout", String.valueOf(limit));
            properties.setProperty("socketTimeout", String.valueOf(limit));
        }
        if (url.contains(":postgresql:")) {
            // A statement that has timed out waits this long for a frozen server to take the cancellation.
            properties.setProperty("cancelSignalTimeout", "1");
        }
        return new DriverDataSource(url, pool.getDriverClassName(), properties, null, null);
    }

    private static boolean takesTimeouts(String url) {
        return url.matches("jdbc:(\\w+:)?(mysql|mariadb|postgresql)\\b.*") && Timeouts.mayDisconnect(url);
    }

    /** Whether the driver itself soon gives up a connect. A timeout in the URL may override the starter's. */
    boolean limitsConnects() {
        String url = pool.getJdbcUrl();
        return pool.getDataSource() == null
                && pool.getDataSourceClassName() == null
                && takesTimeouts(url)
                && !url.matches("(?i).*(connect|socket)Timeout.*");
    }

    private Credentials credentials() {
        if (HIKARI_7 && pool.getCredentialsProvider() != null) {
            return pool.getCredentialsProvider().getCredentials();
        }
        return Boolean.getBoolean(LEGACY_SWITCH)
                ? Credentials.of(pool.getUsername(), pool.getPassword())
                : pool.getCredentials();
    }

    Connection connect() throws SQLException {
        Credentials credentials = credentials();
        return credentials.getUsername() == null && !(driver instanceof DriverDataSource)
                ? driver.getConnection()
                : driver.getConnection(credentials.getUsername(), credentials.getPassword());
    }

    void prepare(Connection connection) throws SQLException {
        if (pool.getCatalog() != null) {
            connection.setCatalog(pool.getCatalog());
        }
        if (pool.getSchema() != null) {
            connection.setSchema(pool.getSchema());
        }
        if (pool.getConnectionInitSql() != null) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(pool.getConnectionInitSql());
            }
        }
    }

    boolean hasOutlived(long ageNanos) {
        return pool.getMaxLifetime() > 0 && ageNanos > TimeUnit.MILLISECONDS.toNanos(pool.getMaxLifetime());
    }
}
