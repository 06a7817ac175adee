package dev.idstarter.internal.jdbc;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Capacity.Ceiling;
import dev.idstarter.internal.engine.Mark;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.jdbc.Connections.Session;
import dev.idstarter.internal.segment.SegmentStore;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Segments in the segment table. A counter row is locked only by updating it: on MySQL, in a table without a key, a
 * locking read would wait for every other tag's row too.
 */
final class JdbcSegmentStore extends StateTable implements SegmentStore {

    /**
     * A row as it is stored.
     *
     * @param maxId -1 for NULL
     */
    private record Stored(long maxId, int step) {}

    /** How far {@code max_id} stands above the highest number reserved. */
    private final int offset;

    JdbcSegmentStore(Database database, Schema schema) {
        super(database, schema);
        this.offset = schema.isLeaf() ? 1 : 0;
    }

    private Table table() {
        return schema.segments();
    }

    @Override
    public Map<String, Supplier<Reading>> read(List<Probe> probes) {
        List<String> tags = probes.stream().map(Probe::tag).toList();
        List<String> names = probes.stream()
                .flatMap(probe -> probe.suffixes().stream().map(suffix -> probe.tag() + suffix))
                .toList();
        return readByName(table(), "biz_tag", tags, session -> {
            Map<String, Map<String, String>> records = records(session, tags);
            Map<String, List<Stored>> rows = rows(session, names);
            Map<String, Supplier<Reading>> readings = new HashMap<>();
            for (Probe probe : probes) {
                readings.put(
                        probe.tag(),
                        () -> new Reading(
                                TagRecord.fromFields(probe.tag(), records.getOrDefault(probe.tag(), Map.of())),
                                counters(probe, rows)));
            }
            return readings;
        });
    }

    private Map<String, List<Stored>> rows(Session session, List<String> names) {
        Table table = table();
        Map<String, List<Stored>> rows = new HashMap<>();
        if (table.exists()) {
            selectIn(
                    session,
                    "SELECT biz_tag, COALESCE(max_id, -1), step FROM " + table.name() + " WHERE biz_tag",
                    names,
                    row -> {
                        rows.computeIfAbsent(table.unpadded("biz_tag", row.getString(1)), name -> new ArrayList<>())
                                .add(new Stored(row.getLong(2), row.getInt(3)));
                    });
        }
        return rows;
    }

    private Map<String, Counter> counters(Probe probe, Map<String, List<Stored>> rows) {
        Map<String, Counter> counters = new HashMap<>();
        for (String suffix : probe.suffixes()) {
            String name = probe.tag() + suffix;
            List<Stored> found = rows.getOrDefault(name, List.of());
            if (found.size() > 1) {
                throw doubled(name, found.size());
            }
            for (Stored row : found) {
                if (row.maxId() < 0) {
                    throw new SetupException(
                            "Row " + quote(name) + " in " + table().name() + " has a NULL or negative max_id.",
                            "Set it to the highest number issued, or to " + offset + " if there is none.");
                }
                counters.put(suffix, new Counter(row.maxId() - offset, row.step()));
            }
        }
        return counters;
    }

    private SetupException doubled(String name, int count) {
        return new SetupException(
                "Table " + table().name() + " has " + count + " rows for " + quote(name)
                        + ", so it is unclear which numbers are used.",
                "Keep only the one with the highest max_id, then add the key: ALTER TABLE " + table().name()
                        + " ADD UNIQUE (biz_tag);");
    }

    @Override
    public OptionalLong advance(String tag, String suffix, long stops, long atLeast, long atMost, long n) {
        String name = tag + suffix;
        return database.transact(session -> {
            int updated = session.jdbc.update(
                    "UPDATE " + table().name() + " SET max_id = max_id + ?" + touch()
                            + " WHERE biz_tag = ? AND max_id BETWEEN ? AND ? AND " + stopsWhileClear() + " = ?",
                    n,
                    name,
                    Math.max(0, atLeast + offset),
                    atMost + offset,
                    tag,
                    stops);
            if (updated == 0) {
                return OptionalLong.empty();
            }
            List<Long> values = values(session, name);
            if (values.size() != 1) {
                throw doubled(name, values.size());
            }
            return OptionalLong.of(values.get(0) - offset);
        });
    }

    private List<Long> values(Session session, String name) {
        return session.jdbc.query(
                "SELECT max_id FROM " + table().name() + " WHERE biz_tag = ?", (row, i) -> row.getLong(1), name);
    }

    private String touch() {
        return table().hasUpdateTime() ? ", update_time = CURRENT_TIMESTAMP" : "";
    }

    @Override
    public void raise(String tag, String suffix, long value) {
        database.transact(session -> session.jdbc.update(
                "UPDATE " + table().name() + " SET max_id = ?" + touch() + " WHERE biz_tag = ? AND max_id < ?",
                value + offset,
                tag + suffix,
                value + offset));
    }

    @Override
    public boolean create(
            @Nullable TagRecord expected,
            TagRecord next,
            String suffix,
            Counter counter,
            @Nullable String description) {
        String tag = next.tag();
        return replace(expected, next, session -> {
            if (values(session, tag + suffix).isEmpty()) {
                table().requireFits(tag, "biz_tag", tag + suffix);
                newRow(tag, counter, description).insert(session, tag + suffix);
            }
        });
    }

    private NewRow newRow(String tag, Counter counter, @Nullable String description) {
        table().requireBelowCeiling(tag, "max_id", counter.value() + offset);
        NewRow row = new NewRow(table(), tag, "biz_tag")
                .with("max_id", counter.value() + offset)
                .with("step", Objects.requireNonNull(counter.step()));
        String column = schema.descriptionColumn();
        return description == null ? row : row.with(column, table().cut(column, description));
    }

    @Override
    public Map<String, Long> inspect(TagSettings settings) {
        String tag = settings.tag();
        table().requireFits(tag, "biz_tag", tag + settings.reset().suffix(LocalDate.EPOCH));
        Map<String, Long> values = new HashMap<>();
        database.transact(session -> {
                    Lookalikes lookalikes = new Lookalikes(session, schema, tag);
                    lookalikes.requireNone(lookalikes.shards(), schema.sequences(), "sharded-step");
                    return rows(session, lookalikes.counters());
                })
                .forEach((name, rows) ->
                        values.put(name.substring(tag.length()), rows.get(0).maxId() - offset));
        boolean willInsert = values.isEmpty() ? settings.createMissing() : settings.reset() != Reset.NEVER;
        if (willInsert && table().exists()) {
            newRow(tag, new Counter(settings.start() - 1, 1), settings.description())
                    .rehearse(database);
        }
        return values;
    }

    @Override
    public Ceiling ceiling(boolean askAgain) {
        if (askAgain) {
            schema.refreshSegments();
        }
        Ceiling column = table().ceiling("max_id");
        return new Ceiling(column.highest() - offset, column.remedy());
    }

    @Override
    public String resumeSteps(TagRecord record, String counterSuffix, Mark mark) {
        String name = literal(record.tag() + counterSuffix);
        return "UPDATE " + table().name() + " SET max_id = <N> WHERE biz_tag = " + name + "; " + clearMark(record.tag())
                + " If the row is lost, begin instead with: INSERT INTO " + table().name()
                + " (biz_tag, max_id, step) VALUES (" + name + ", <N>, 5000);";
    }
}
