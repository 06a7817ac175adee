package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.config.Settings;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.jdbc.JdbcStore;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.SingleColumnRowMapper;

/** The application's data sources. As a bean it is made after the migrations have run, and only if a tag needs SQL. */
final class SqlAccess {

    private final ObjectProvider<DataSource> application;
    private final ObjectProvider<DataSource> dedicated;
    private final Settings settings;

    SqlAccess(ObjectProvider<DataSource> application, ObjectProvider<DataSource> dedicated, Settings settings) {
        this.application = application;
        this.dedicated = dedicated;
        this.settings = settings;
    }

    StoreDriver store(String neededBy) {
        DataSource source = source(neededBy);
        DataSource primary = application.getIfUnique();
        boolean setAside = dedicated.getIfUnique() != null && source != primary;
        return new JdbcStore(
                source, setAside, primary, settings.jdbc(), settings.shared().timeout());
    }

    private DataSource source(String neededBy) {
        DataSource source =
                dedicated.stream().findAny().isPresent() ? dedicated.getIfUnique() : application.getIfUnique();
        if (source != null) {
            return source;
        }
        if (application.stream().findAny().isPresent()
                || dedicated.stream().findAny().isPresent()) {
            throw new SetupException(
                    "There are several DataSource beans, and " + neededBy + " needs one of them.",
                    "Mark exactly one, which holds the counters, with @IdDataSource.");
        }
        throw SpringRegistryHost.noDataSource(neededBy);
    }

    /** The one value that a floor query selects; null for NULL or no row. */
    @Nullable
    Object floor(String tag, String sql) {
        String name = property(tag, "floor-query");
        DataSource source = application.getIfUnique();
        if (source == null) {
            throw new SetupException(
                    name + " runs on the application's DataSource, but there is none, or several and no primary one.",
                    "Set spring.datasource.url, or mark one DataSource as @Primary.");
        }
        JdbcTemplate jdbc = new JdbcTemplate(source);
        jdbc.setMaxRows(2);
        List<@Nullable Object> values;
        try {
            values = jdbc.query(sql.replaceFirst(";$", ""), new SingleColumnRowMapper<>());
        } catch (DataAccessException e) {
            throw new SetupException(
                    "The floor query of tag " + quote(tag) + " failed: "
                            + quote(String.valueOf(e.getMostSpecificCause().getMessage())) + ".",
                    "Correct " + name + " to select one value, such as: select max(order_no) from orders.",
                    e);
        }
        if (values.size() > 1) {
            throw new SetupException(
                    "The floor query of tag " + quote(tag) + " returned several rows.",
                    "Correct " + name + " to select one value, such as: select max(order_no) from orders.");
        }
        Object value = values.isEmpty() ? null : values.get(0);
        return value instanceof byte[] binary ? new String(binary, UTF_8) : value;
    }
}
