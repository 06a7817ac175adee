package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.property;

import dev.idstarter.SegmentSource;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.Text;
import dev.idstarter.internal.config.ConfiguredCatalog;
import dev.idstarter.internal.config.Settings;
import dev.idstarter.internal.config.Strategies;
import dev.idstarter.internal.config.TagProperties;
import dev.idstarter.internal.custom.CustomStore;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.rows.IdColumn;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.OpenTags;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.registry.RegistryHost;
import dev.idstarter.internal.registry.TagSpec;
import dev.idstarter.internal.remote.RemoteStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Gives the registry the application's stores, from its beans, and the strategies that this release has. */
record SpringRegistryHost(BeanFactory beans, Settings settings, ConfiguredCatalog catalog, OpenTags monitored)
        implements RegistryHost {

    @Override
    public StoreDriver driver(String store, String neededBy) {
        return switch (TagProperties.Store.valueOf(store.toUpperCase(Locale.ROOT))) {
            case JDBC -> sql(neededBy).store(neededBy);
            case REDIS -> redis(neededBy).store(neededBy);
            case CUSTOM -> new CustomStore(source(neededBy));
            case REMOTE -> remote(neededBy);
        };
    }

    @Override
    public List<String> stores() {
        List<String> stores = new ArrayList<>();
        if (beans.containsBean(IdStarterAutoConfiguration.SQL_ACCESS) && has(DataSource.class.getName())) {
            stores.add(Text.value(TagProperties.Store.JDBC));
        }
        if (beans.containsBean(IdStarterAutoConfiguration.REDIS_ACCESS)
                && has("org.springframework.data.redis.connection.RedisConnectionFactory")) {
            stores.add(Text.value(TagProperties.Store.REDIS));
        }
        if (!settings.remote().urls().isEmpty()) {
            stores.add(Text.value(TagProperties.Store.REMOTE));
        }
        return stores;
    }

    @Override
    public boolean acceptsDataLoss() {
        return settings.shared().acceptDataLoss();
    }

    private boolean has(String type) {
        Class<?> wanted = ClassUtils.resolveClassName(type, getClass().getClassLoader());
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors((ListableBeanFactory) beans, wanted, true, false)
                        .length
                > 0;
    }

    private SqlAccess sql(String neededBy) {
        if (!beans.containsBean(IdStarterAutoConfiguration.SQL_ACCESS)) {
            throw noDataSource(neededBy);
        }
        return beans.getBean(IdStarterAutoConfiguration.SQL_ACCESS, SqlAccess.class);
    }

    private RedisAccess redis(String neededBy) {
        if (!beans.containsBean(IdStarterAutoConfiguration.REDIS_ACCESS)) {
            throw noRedis(neededBy);
        }
        return beans.getBean(IdStarterAutoConfiguration.REDIS_ACCESS, RedisAccess.class);
    }

    private StoreDriver remote(String neededBy) {
        if (settings.remote().urls().isEmpty()) {
            throw new SetupException(
                    "id-starter.remote.urls is empty, but " + neededBy + " has store remote.",
                    "List one or more instances that have id-starter.web.ranges: true.");
        }
        return new RemoteStore(settings.remote(), settings.shared().timeout());
    }

    private SegmentSource source(String neededBy) {
        SegmentSource source = beans.getBeanProvider(SegmentSource.class).getIfUnique();
        if (source == null) {
            throw new SetupException(
                    "There is not exactly one SegmentSource bean, but " + neededBy + " has store custom.",
                    "Declare one bean of type dev.idstarter.SegmentSource, or set the tag's store to jdbc or redis.");
        }
        return source;
    }

    static SetupException noDataSource(String neededBy) {
        return new SetupException(
                "There is no DataSource, but " + neededBy + " needs one.",
                "Add spring-boot-starter-jdbc and a driver, and set spring.datasource.url. Beside R2DBC, Boot ignores"
                        + " that property: add the same two, and declare a DataSource for the counters with"
                        + " @Bean(defaultCandidate = false) and @IdDataSource. For a counter elsewhere, set the tag's"
                        + " store to redis, remote or custom.");
    }

    static SetupException noRedis(String neededBy) {
        return new SetupException(
                "There is not exactly one RedisConnectionFactory, but " + neededBy + " needs the redis store.",
                "Add spring-boot-starter-data-redis and set spring.data.redis.host, or mark one factory as @Primary.");
    }

    @Override
    public @Nullable Object floor(String tag, String query, Duration limit) {
        return sql(property(tag, "floor-query"))
                .floorQuery(tag, query, List.of())
                .value(limit);
    }

    @Override
    public IdColumn floorColumn(String tag, String query, List<String> scope) {
        return sql(property(tag, "floor-query")).floorQuery(tag, query, scope);
    }

    @Override
    public boolean hasColumns(String tag) {
        return catalog.isUsed(tag);
    }

    @Override
    public @Nullable Strategy strategy(String name) {
        return Strategies.found(name);
    }

    @Override
    public void settled(TagSpec spec, IdFormat format) {
        catalog.settle(spec, format);
    }

    @Override
    public void opened(Issuer issuer) {
        monitored.add(issuer::status);
    }
}
