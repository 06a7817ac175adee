package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;

import dev.idstarter.SegmentSource;
import dev.idstarter.autoconfigure.TagProperties.Store;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Opener;
import dev.idstarter.internal.engine.RecordStore;
import dev.idstarter.internal.engine.StoreClock;
import dev.idstarter.internal.engine.StoreLink;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.jdbc.JdbcStore;
import dev.idstarter.internal.redis.RedisStore;
import dev.idstarter.internal.segment.SegmentTags;
import dev.idstarter.internal.sharded.ShardedTags;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** Connects to each store when a tag first needs it, without writing to it, and closes them all. */
final class Stores implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(Stores.class);

    /** Start-up pays for loading drivers and for first connections, which a short timeout is not meant to cover. */
    private static final Duration START_UP_PATIENCE = Duration.ofSeconds(10);

    /**
     * A store that is ready for segment tags.
     *
     * @param records null for a store without state records
     */
    record Connected(
            StoreLink link, SegmentTags segments, @Nullable RecordStore records) {}

    record Sql(
            JdbcStore store, Connected connected, ShardedTags sharded, RecordStore shardRecords, boolean mayCreate) {}

    private final IdStarterProperties shared;
    private final BeanFactory beans;
    private final Clock clock;
    private final Map<Store, Connected> others = new EnumMap<>(Store.class);
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private @Nullable Sql sql;

    Stores(IdStarterProperties shared, BeanFactory beans) {
        this.shared = shared;
        this.beans = beans;
        this.clock = beans.getBeanProvider(Clock.class).getIfUnique(Clock::systemUTC);
    }

    /** A tag's way into its store. */
    record Route(StoreLink link, Opener opener, @Nullable RecordStore records) {}

    Route route(TagConfig config) {
        String neededBy = "tag " + quote(config.tag());
        if (config.store() != Store.JDBC) {
            Connected store = others.computeIfAbsent(
                    config.store(), kind -> kind == Store.REDIS ? connectRedis(neededBy) : connectCustom(neededBy));
            return segmentRoute(store, config);
        }
        Sql database = sql(neededBy);
        database.store().require(config.strategy(), neededBy, database.mayCreate());
        return config.strategy() == Strategy.SEGMENT
                ? segmentRoute(database.connected(), config)
                : new Route(
                        database.connected().link(),
                        database.sharded().opener(config.settings(), config.shards()),
                        database.shardRecords());
    }

    private static Route segmentRoute(Connected store, TagConfig config) {
        return new Route(store.link(), store.segments().opener(config.settings(), config.segment()), store.records());
    }

    Sql sql(String neededBy) {
        if (sql == null) {
            JdbcStore store = sqlAccess(neededBy).store(neededBy);
            closers.push(store::close);
            StoreLink link = link(Store.JDBC);
            warn(during(link, "connect", store::connect));
            boolean mayCreate = switch (shared.jdbc().initializeSchema()) {
                case ALWAYS -> true;
                case NEVER -> false;
                case EMBEDDED -> during(link, "connect", store::isInMemory);
            };
            link.clock().storeSays(during(link, "read the time", store.segments()::time));
            Connected connected = new Connected(
                    link, new SegmentTags(link, store.segments(), shared.verifyInterval()), store.segments());
            sql = new Sql(
                    store,
                    connected,
                    new ShardedTags(link, store.shards(), shared.verifyInterval()),
                    store.shards(),
                    mayCreate);
        }
        return sql;
    }

    SqlAccess sqlAccess(String neededBy) {
        if (!beans.containsBean(IdStarterAutoConfiguration.SQL_ACCESS)) {
            throw noDataSource(neededBy);
        }
        return beans.getBean(IdStarterAutoConfiguration.SQL_ACCESS, SqlAccess.class);
    }

    /** The first write of a start-up, once nothing has been refused. */
    void createMissingTables() {
        Sql database = sql;
        if (database != null && database.mayCreate()) {
            during(database.connected().link(), "create the tables", () -> {
                database.store().createMissingTables();
                return true;
            });
        }
    }

    private Connected connectRedis(String neededBy) {
        if (!beans.containsBean(IdStarterAutoConfiguration.REDIS_ACCESS)) {
            throw noRedis(neededBy);
        }
        RedisStore store = beans.getBean(IdStarterAutoConfiguration.REDIS_ACCESS, RedisAccess.class)
                .store(neededBy);
        closers.push(store::close);
        StoreLink link = link(Store.REDIS);
        link.clock().storeSays(during(link, "connect", store::time));
        warn(during(link, "read the settings", store::risks));
        return new Connected(link, new SegmentTags(link, store, shared.verifyInterval()), store);
    }

    private Connected connectCustom(String neededBy) {
        SegmentSource source = beans.getBeanProvider(SegmentSource.class).getIfUnique();
        if (source == null) {
            throw new SetupException(
                    "There is not exactly one SegmentSource bean, but " + neededBy + " has store custom.",
                    "Declare one bean of type dev.idstarter.SegmentSource, or set the tag's store to jdbc or redis.");
        }
        StoreLink link = link(Store.CUSTOM);
        return new Connected(link, new SegmentTags(link, source), null);
    }

    private StoreLink link(Store store) {
        StoreLink link = StoreLink.start(
                value(store), shared.timeout(), new StoreClock(clock, shared.maxClockSkew()), store != Store.JDBC);
        closers.push(link::close);
        return link;
    }

    /** Runs a step of start-up on the store's threads. */
    static <T> T during(StoreLink link, String purpose, Supplier<T> work) {
        return link.call(
                purpose, link.timeout().compareTo(START_UP_PATIENCE) > 0 ? link.timeout() : START_UP_PATIENCE, work);
    }

    private static void warn(List<String> risks) {
        risks.forEach(risk -> LOG.warn(risk + " A counter that is lost or set back can repeat IDs."));
    }

    static SetupException noDataSource(String neededBy) {
        return new SetupException(
                "There is no DataSource, but " + neededBy + " needs one.",
                "Add spring-boot-starter-jdbc and a driver, and set spring.datasource.url. For a counter elsewhere, set"
                        + " the tag's store to redis or custom.");
    }

    static SetupException noRedis(String neededBy) {
        return new SetupException(
                "There is not exactly one RedisConnectionFactory, but " + neededBy + " has store redis.",
                "Add spring-boot-starter-data-redis and set spring.data.redis.host, or mark one factory as @Primary.");
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
