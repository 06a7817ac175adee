package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.property;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.columns.FloorQuery;
import dev.idstarter.internal.config.Settings;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.jdbc.JdbcStore;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;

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

    FloorQuery floorQuery(String tag, String sql, List<String> scope) {
        DataSource source = application.getIfUnique();
        if (source == null) {
            throw new SetupException(
                    property(tag, "floor-query")
                            + " runs on the application's DataSource, but there is none, or several and no primary one.",
                    "Set spring.datasource.url, or mark one DataSource as @Primary.");
        }
        return new FloorQuery(tag, source, sql.replaceFirst(";$", ""), scope);
    }
}
