package dev.idstarter.simulation;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.IdSeries;
import dev.idstarter.UnknownTagException;
import dev.idstarter.internal.config.Settings;
import dev.idstarter.internal.config.SettingsReader;
import dev.idstarter.internal.config.Strategies;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.rows.IdColumn;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.engine.tag.BulkIds;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.jdbc.JdbcStore;
import dev.idstarter.internal.redis.RedisStore;
import dev.idstarter.internal.registry.Registry;
import dev.idstarter.internal.registry.RegistryHost;
import dev.idstarter.internal.registry.RegistryOptions;
import dev.idstarter.internal.registry.TagSpec;
import dev.idstarter.internal.remote.RemoteStore;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ConcurrentLruCache;

/** One process of the application: a real registry, without a Spring context, on a wire of its own. */
final class Instance implements RegistryHost, IdGenerators {

    /** No call waits for it, so it is long enough for the slowest machine. */
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The simulated clock runs decades ahead of the stores'. */
    private static final Duration SKEW = Duration.ofDays(22_000);

    /** Binding the properties anew for each start would take half of a history's time. */
    private static final ConcurrentLruCache<Map<String, Object>, Settings> SETTINGS =
            new ConcurrentLruCache<>(30_000, Instance::read);

    /** By slot: the application's first or second use of IDs, whatever its tag is called at the time. */
    final Map<Integer, Tag> tags;

    final int started;
    final Wire wire;
    final Setup setup;

    /** Whether its entities have the annotation, so that the data check knows their columns. */
    final boolean readsRows;

    /** Null if it has none. */
    final Lift.Label label;

    private final Stores stores;
    private final List<String> reached;
    private final DataSource dataSource;
    private final Map<String, BulkIds> bulkInserts = new HashMap<>();
    private Settings settings;
    private Registry registry;

    /**
     * What an instance has beside its tags.
     *
     * @param buffers whether its segment tags hold a few numbers and refill in the background, and its sharded-step tags
     *     serve one long bulk insert
     * @param wrongTable the word of a table for which it names the twin; null for none
     * @param serverUrl null unless it is a remote client
     */
    record Setup(boolean buffers, String wrongTable, String serverUrl) {}

    Instance(
            Stores stores,
            List<String> reached,
            Map<Integer, Tag> tags,
            Setup setup,
            int started,
            boolean annotated,
            Lift.Label label) {
        this.stores = stores;
        this.reached = reached;
        this.tags = Map.copyOf(tags);
        this.setup = setup;
        this.started = started;
        this.readsRows = annotated && !isClient();
        // A snowflake tag skips max-clock-skew, which is decades here.
        this.label = isClient() || tags.values().stream().anyMatch(Tag::isSnowflake) ? null : label;
        this.wire = new Wire(stores);
        this.dataSource = wire.dataSource();
    }

    void start(Clock clock) {
        settings = SETTINGS.get(sharedProperties());
        List<TagSpec> specs = new TreeMap<>(tags)
                .values().stream()
                        .map(tag -> SETTINGS.get(propertiesOf(tag)).tags().get(tag.name()))
                        .toList();
        RegistryOptions options = new RegistryOptions(
                clock,
                ZoneOffset.UTC,
                TIMEOUT,
                Duration.ZERO,
                SKEW,
                Duration.ZERO,
                label == null ? null : label.text());
        registry = new Registry(this, options, specs, null);
        if (readsRows) {
            new TreeMap<>(tags)
                    .forEach((slot, tag) ->
                            registry.dataCheck(tag.name()).add(List.of(stores.documents.column(slot, tag))));
        }
        registry.prefill();
    }

    private static Settings read(Map<String, Object> properties) {
        ConfigurableEnvironment environment = new AbstractEnvironment() {};
        environment.getPropertySources().addFirst(new MapPropertySource("history", properties));
        return SettingsReader.read(environment);
    }

    private Map<String, Object> sharedProperties() {
        if (setup.wrongTable() != null) {
            return Map.of(
                    "id-starter.jdbc." + setup.wrongTable() + "-table",
                    Stores.TWIN + Stores.COUNTER_TABLES.get(setup.wrongTable()));
        }
        return isClient() ? Map.of("id-starter.remote.urls", setup.serverUrl()) : Map.of();
    }

    private Map<String, Object> propertiesOf(Tag tag) {
        Map<String, String> own = new LinkedHashMap<>(isClient() ? Map.of("store", "remote") : tag.properties());
        if (tag.isSegment()) {
            own.putAll(setup.buffers() ? Map.of("step", "4", "headroom", "0") : Map.of("max-buffer", "0"));
        }
        Map<String, Object> properties = new LinkedHashMap<>(Map.of("id-starter.zone", "UTC"));
        own.forEach((name, value) -> properties.put("id-starter.tags." + tag.name() + "." + name, value));
        return properties;
    }

    Registry registry() {
        return registry;
    }

    boolean isClient() {
        return setup.serverUrl() != null;
    }

    /** Whether it can issue an ID of the tag without asking a store. */
    boolean holdsNumbersOf(Tag tag) {
        return tag.isSnowflake() || (!tag.isSeries() && setup.buffers());
    }

    /** Gives the work the tag's generator: for a series the view of that scope and day, and if gapless in a transaction. */
    <T> T use(Tag tag, String scope, LocalDate day, Function<IdGenerator, T> work) {
        if (!(get(tag.name()) instanceof IdSeries series)) {
            return work.apply(get(tag.name()));
        }
        IdSeries view = (tag.isScoped() ? series.in(scope) : series).on(day);
        return tag.isGapless()
                ? new TransactionTemplate(new DataSourceTransactionManager(dataSource))
                        .execute(status -> work.apply(view))
                : work.apply(view);
    }

    List<String> take(Tag tag, String scope, LocalDate day, int count) {
        if (setup.buffers() && get(tag.name()) instanceof BulkIds.Source source) {
            BulkIds bulk = bulkInserts.computeIfAbsent(tag.name(), name -> source.forBulk());
            return Stream.generate(bulk::nextString).limit(count).toList();
        }
        return use(tag, scope, day, ids -> count == 1 ? List.of(ids.nextString()) : ids.nextStrings(count));
    }

    void close() {
        if (registry != null) {
            registry.close();
        }
        wire.cut();
    }

    @Override
    public IdGenerator get(String tag) {
        IdGenerator generator = registry.get(tag);
        if (generator == null) {
            throw new UnknownTagException("There is no tag " + tag + ".");
        }
        return generator;
    }

    @Override
    public Set<String> tags() {
        return tags.values().stream().map(Tag::name).collect(Collectors.toSet());
    }

    @Override
    public StoreDriver driver(String store, String neededBy) {
        return switch (store) {
            case "jdbc" -> new JdbcStore(dataSource, true, dataSource, settings.jdbc(), TIMEOUT);
            case "redis" -> new RedisStore(wire.redisFactory(), stores.keyPrefix, null, TIMEOUT);
            default -> new RemoteStore(settings.remote(), TIMEOUT);
        };
    }

    @Override
    public List<String> stores() {
        return isClient() ? List.of("remote") : reached;
    }

    @Override
    public Object floor(String tag, String query, Duration limit) {
        throw new UnsupportedOperationException("No history sets a floor-query.");
    }

    @Override
    public IdColumn floorColumn(String tag, String query, List<String> scope) {
        throw new UnsupportedOperationException("No history sets a floor-query.");
    }

    @Override
    public boolean hasColumns(String tag) {
        return readsRows;
    }

    @Override
    public Strategy strategy(String name) {
        return Strategies.found(name);
    }

    @Override
    public void settled(TagSpec spec, IdFormat format) {}

    @Override
    public void opened(Issuer issuer) {}

    @Override
    public String toString() {
        return (isClient() ? "client " : "node ") + started;
    }
}
