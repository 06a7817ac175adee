package dev.idstarter.internal.jdbc.schema;

import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.strategy.segment.SegmentStrategy;
import dev.idstarter.internal.strategy.sharded.ShardedStrategy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names in the two counter tables, from one listing that serves every tag which is adopted or discovered after it. Of a
 * tag's many past counters it keeps the highest for each kind of period.
 */
public final class RowNames {

    public static final Pattern SHARD_NAME = Pattern.compile("(.+)_(0|[1-9][0-9]{0,8})");

    private record Highest(String name, long value) {}

    /** Each table's names, by their form without case and outer spaces. */
    private record Listing(NavigableMap<String, List<String>> counters, NavigableMap<String, List<String>> shards) {}

    private final Database database;
    private final Schema schema;
    private volatile @Nullable Listing latest;

    public RowNames(Database database, Schema schema) {
        this.database = database;
        this.schema = schema;
    }

    /** The names that equal the text, or begin with it and the separator, but for case and outer spaces. */
    List<String> like(TableKind kind, String text, char separator) {
        Listing listing = latest != null ? latest : first();
        NavigableMap<String, List<String>> names = kind == TableKind.SEGMENT ? listing.counters() : listing.shards();
        String stem = folded(text);
        return Stream.concat(
                        Stream.ofNullable(names.get(stem)),
                        names.subMap(stem + separator, stem + (char) (separator + 1)).values().stream())
                .flatMap(List::stream)
                .toList();
    }

    /** Lists the tables again, and returns the tags that have rows, each with the strategy of its table. */
    public Map<String, String> tags() {
        Listing listing = list();
        Map<String, String> tags = new HashMap<>();
        listing.counters().values().stream()
                .flatMap(List::stream)
                .forEach(name -> tags.put(name.split("@", -1)[0], SegmentStrategy.NAME));
        listing.shards().values().stream()
                .flatMap(List::stream)
                .map(SHARD_NAME::matcher)
                .filter(Matcher::matches)
                .forEach(name -> tags.put(name.group(1), ShardedStrategy.NAME));
        return tags;
    }

    /** Tags are surveyed side by side, and share one listing. */
    private synchronized Listing first() {
        return latest != null ? latest : list();
    }

    private Listing list() {
        Map<String, Highest> counters = new HashMap<>();
        List<String> shards = new ArrayList<>();
        Table segments = schema.segments();
        Table sequences = schema.sequences();
        database.transact(session -> {
            if (segments.has("biz_tag")) {
                String value = segments.has("max_id") ? "max_id" : "0";
                session.jdbc.query(
                        "SELECT biz_tag, " + value + " FROM " + segments.name() + " WHERE biz_tag IS NOT NULL", row -> {
                            String name = segments.unpadded("biz_tag", row.getString(1));
                            counters.merge(
                                    name.split("@", -1)[0] + "@" + name.length(),
                                    new Highest(
                                            name, row.getObject(2) instanceof Number number ? number.longValue() : 0),
                                    BinaryOperator.maxBy(Comparator.comparingLong(Highest::value)));
                        });
            }
            if (sequences.has("name")) {
                session.jdbc.query("SELECT name FROM " + sequences.name() + " WHERE name IS NOT NULL", row -> {
                    shards.add(sequences.unpadded("name", row.getString(1)));
                });
            }
            return true;
        });
        Listing listing =
                new Listing(byFolded(counters.values().stream().map(Highest::name)), byFolded(shards.stream()));
        latest = listing;
        return listing;
    }

    private static NavigableMap<String, List<String>> byFolded(Stream<String> names) {
        return names.collect(Collectors.groupingBy(RowNames::folded, TreeMap::new, Collectors.toList()));
    }

    private static String folded(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
