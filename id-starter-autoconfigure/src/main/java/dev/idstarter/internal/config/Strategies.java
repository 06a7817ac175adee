package dev.idstarter.internal.config;

import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.strategy.segment.SegmentStrategy;
import dev.idstarter.internal.strategy.series.SeriesStrategy;
import dev.idstarter.internal.strategy.sharded.ShardedStrategy;
import dev.idstarter.internal.strategy.snowflake.SnowflakeStrategy;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The strategies of this release: which properties belong to each, and how it is made from them. */
public final class Strategies {

    private static final List<String> OF_COUNTERS = List.of(
            "prefix",
            "date-pattern",
            "reset",
            "digits",
            "format",
            "fiscal-year-starts",
            "alphabet",
            "check-digit",
            "scramble-key",
            "start",
            "zone");

    /** The properties that only some strategies have. */
    private static final Map<TagProperties.Strategy, List<String>> OWN = Map.of(
            TagProperties.Strategy.SEGMENT,
                    counting("floor-query", "step", "headroom", "max-buffer", "prefill", "ordering"),
            TagProperties.Strategy.SHARDED_STEP, counting("floor-query", "shards"),
            TagProperties.Strategy.SERIES, counting("floor-query", "scope", "gapless", "scope-formats"),
            TagProperties.Strategy.SNOWFLAKE,
                    List.of("floor-query", "epoch", "worker-bits", "sequence-bits", "workers", "headroom"));

    private Strategies() {}

    private static List<String> counting(String... more) {
        return Stream.concat(OF_COUNTERS.stream(), Stream.of(more)).toList();
    }

    static Strategy of(TagProperties tag) {
        return switch (tag.strategy()) {
            case SEGMENT ->
                new SegmentStrategy(
                        tag.step(),
                        tag.headroom(),
                        tag.maxBuffer(),
                        tag.prefill(),
                        tag.ordering() == TagProperties.Ordering.THREAD);
            case SHARDED_STEP -> new ShardedStrategy(tag.shards());
            case SERIES -> new SeriesStrategy(tag.gapless(), tag.scopeFormats());
            case SNOWFLAKE ->
                new SnowflakeStrategy(tag.epoch(), tag.workerBits(), tag.sequenceBits(), tag.workers(), tag.headroom());
        };
    }

    /** For a tag that only its store describes; null if its record is not enough to go by. */
    public static @Nullable Strategy found(String name) {
        return Stream.of(SegmentStrategy.FOUND, new ShardedStrategy(null), new SeriesStrategy(false, false))
                .filter(strategy -> strategy.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The strategies that have this property, unless this one has it too. */
    static List<String> othersWith(String property, TagProperties.Strategy strategy) {
        List<TagProperties.Strategy> owners = Stream.of(TagProperties.Strategy.values())
                .filter(each -> OWN.getOrDefault(each, List.of()).contains(property))
                .toList();
        return owners.contains(strategy)
                ? List.of()
                : owners.stream().map(Text::value).toList();
    }

    /** The properties that a tag can't have in this store, which decides them itself. */
    static List<String> decidedBy(TagProperties.Store store) {
        return switch (store) {
            case JDBC, REDIS -> List.of();
            case CUSTOM -> List.of("start", "floor-query", "moved-from.store", "moved-from.tag");
            case REMOTE -> counting("floor-query", "description", "moved-from.store", "moved-from.tag");
        };
    }

    static boolean runsOn(TagProperties.Strategy strategy, TagProperties.Store store) {
        return switch (store) {
            case JDBC -> true;
            case REDIS -> strategy == TagProperties.Strategy.SEGMENT || strategy == TagProperties.Strategy.SNOWFLAKE;
            case CUSTOM, REMOTE -> strategy == TagProperties.Strategy.SEGMENT;
        };
    }
}
