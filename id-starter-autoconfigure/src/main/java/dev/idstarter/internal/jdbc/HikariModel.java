package dev.idstarter.internal.jdbc;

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
import org.springframework.beans.BeanUtils;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.util.ClassUtils;

/** Opens connections as the application's Hikari pool does, with the credentials that it has at the time. */
final class HikariModel {

    private static final boolean HIKARI_7 =
            ClassUtils.isPresent("com.zaxxer.hikari.HikariCredentialsProvider", HikariModel.class.getClassLoader());

    private final HikariDataSource pool;
    private final DataSource driver;

    private HikariModel(HikariDataSource pool, DataSource driver) {
        this.pool = pool;
        this.driver = driver;
    }

    /**
     * Null if the data source is no Hikari pool, or gets its connections by JNDI.
     *
     * @param throughWrappers whether to look behind proxies
     */
    static @Nullable HikariModel of(DataSource source, boolean throughWrappers, Patience patience) {
        HikariDataSource pool = throughWrappers || source instanceof HikariDataSource
                ? DataSourceUnwrapper.unwrap(source, HikariConfigMXBean.class, HikariDataSource.class)
                : null;
        DataSource driver = pool == null ? null : driverOf(pool, patience);
        return pool == null || driver == null ? null : new HikariModel(pool, driver);
    }

    private static @Nullable DataSource driverOf(HikariDataSource pool, Patience patience) {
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
        if (url.matches("jdbc:(\\w+:)?(mysql|mariadb|postgresql)\\b.*")) {
            int limit = url.contains(":postgresql:") ? patience.statementSeconds() : patience.networkMillis();
            properties.setProperty("connectTimeout", String.valueOf(limit));
            properties.setProperty("socketTimeout", String.valueOf(limit));
        }
        return new DriverDataSource(url, pool.getDriverClassName(), properties, null, null);
    }

    Connection connect() throws SQLException {
        Credentials credentials = HIKARI_7 && pool.getCredentialsProvider() != null
                ? pool.getCredentialsProvider().getCredentials()
                : pool.getCredentials();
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
