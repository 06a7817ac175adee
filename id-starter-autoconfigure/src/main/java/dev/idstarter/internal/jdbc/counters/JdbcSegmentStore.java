package dev.idstarter.internal.jdbc.counters;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.jdbc.connection.Connections.Session;
import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.jdbc.connection.Sql;
import dev.idstarter.internal.jdbc.schema.NewRow;
import dev.idstarter.internal.jdbc.schema.RowNames;
import dev.idstarter.internal.jdbc.schema.Schema;
import dev.idstarter.internal.jdbc.schema.SimilarRowNames;
import dev.idstarter.internal.jdbc.schema.Table;
import dev.idstarter.internal.jdbc.schema.TableKind;
import dev.idstarter.internal.strategy.segment.SegmentCounter;
import dev.idstarter.internal.strategy.segment.SegmentStore;
import dev.idstarter.internal.strategy.segment.SegmentStrategy;
import dev.idstarter.internal.strategy.sharded.ShardedStrategy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Segments in the segment table. A range follows from the row count of an update that names the old value, so a read
 * that a replica has answered costs a second try and nothing else. A locking read is the last resort: on MySQL, in a table
 * without a key, it waits for every other tag's row too.
 */
public final class JdbcSegmentStore implements SegmentStore, CounterTable<Map<CounterKey, SegmentCounter>> {

    /**
     * A row as it is stored.
     *
     * @param maxId -1 for NULL
     */
    private record Stored(long maxId, int step) {}

    /** How far {@code max_id} stands above the highest number reserved. */
    private final int offset;

    private final Database database;
    private final Schema schema;
    private final StateTable states;
    private final RowNames listed;

    public JdbcSegmentStore(Database database, Schema schema, StateTable states, RowNames listed) {
        this.database = database;
        this.schema = schema;
        this.states = states;
        this.listed = listed;
        this.offset = schema.isLeaf() ? 1 : 0;
    }

    @Override
    public String table() {
        return segments().name();
    }

    private Table segments() {
        return schema.segments();
    }

    @Override
    public void requireTable(String neededBy) {
        schema.require(TableKind.SEGMENT, neededBy);
        schema.checkSegments();
    }

    @Override
    public Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> read(List<Probe> probes, boolean onPrimary) {
        List<String> names = probes.stream()
                .flatMap(probe -> probe.keys().stream().map(CounterKey::name))
                .toList();
        return states.read(probes, onPrimary, TableKind.SEGMENT, SegmentStrategy.NAME, "biz_tag", (session, ending) -> {
            Map<String, List<Stored>> rows = rows(session, names, ending);
            return probe -> counters(probe, rows);
        });
    }

    private Map<String, List<Stored>> rows(Session session, List<String> names, String ending) {
        Table table = segments();
        Map<String, List<Stored>> rows = new HashMap<>();
        if (table.exists()) {
            Sql.selectIn(
                    session,
                    "SELECT biz_tag, COALESCE(max_id, -1), step FROM " + table.name() + " WHERE biz_tag",
                    names,
                    ending,
                    row -> {
                        rows.computeIfAbsent(table.unpadded("biz_tag", row.getString(1)), name -> new ArrayList<>())
                                .add(new Stored(row.getLong(2), row.getInt(3)));
                    });
        }
        return rows;
    }

    private Map<CounterKey, SegmentCounter> counters(Probe probe, Map<String, List<Stored>> rows) {
        Map<CounterKey, SegmentCounter> counters = new HashMap<>();
        for (CounterKey key : probe.keys()) {
            String name = key.name();
            List<Stored> found = rows.getOrDefault(name, List.of());
            if (found.size() > 1) {
                throw doubled(name, found.size());
            }
            for (Stored row : found) {
                if (row.maxId() < 0) {
                    throw new SetupException(
                            "Row " + quote(name) + " in " + table() + " has a NULL or negative max_id.",
                            "Set it to the highest number issued, or to " + offset + " if there is none.");
                }
                counters.put(key, new SegmentCounter(row.maxId() - offset, row.step()));
            }
        }
        return counters;
    }

    private SetupException doubled(String name, int count) {
        return new SetupException(
                "Table " + table() + " has " + count + " rows for " + quote(name)
                        + ", so it is unclear which numbers are used.",
                "Keep only the one with the highest max_id, then add the key: ALTER TABLE " + table()
                        + " ADD UNIQUE (biz_tag);");
    }

    @Override
    public OptionalLong advance(CounterKey key, long generation, long seen, long atMost, long n) {
        String sql = "UPDATE " + table() + " SET max_id = ?" + touch() + " WHERE biz_tag = ? AND max_id = ? AND "
                + states.generationWhileClear() + " = ?";
        LongFunction<Object[]> from =
                value -> new Object[] {value + n + offset, key.name(), value + offset, key.tag(), generation};
        if (seen >= 0 && seen <= atMost && database.update(sql, from.apply(seen)) == 1) {
            return OptionalLong.of(seen + n);
        }
        return database.transact(session -> {
            for (String ending : List.of("", Sql.LOCKING)) {
                List<Long> values = values(session, key.name(), ending);
                if (values.size() > 1) {
                    throw doubled(key.name(), values.size());
                }
                for (long stored : values) {
                    long value = stored - offset;
                    if (stored >= 0
                            && value >= seen
                            && value <= atMost
                            && session.jdbc.update(sql, from.apply(value)) == 1) {
                        return OptionalLong.of(value + n);
                    }
                }
            }
            return OptionalLong.empty();
        });
    }

    /** With -1 for NULL. */
    private List<Long> values(Session session, String name, String ending) {
        return session.jdbc.query(
                "SELECT COALESCE(max_id, -1) FROM " + table() + " WHERE biz_tag = ?" + ending,
                (row, i) -> row.getLong(1),
                name);
    }

    private String touch() {
        return segments().hasUpdateTime() ? ", update_time = CURRENT_TIMESTAMP" : "";
    }

    @Override
    public void raise(CounterKey key, long value) {
        database.transact(session -> session.jdbc.update(
                "UPDATE " + table() + " SET max_id = ?" + touch() + " WHERE biz_tag = ? AND max_id < ?",
                value + offset,
                key.name(),
                value + offset));
    }

    @Override
    public boolean create(
            @Nullable TagRecord expected,
            TagRecord next,
            CounterKey key,
            SegmentCounter counter,
            @Nullable String description) {
        return states.replace(expected, next, session -> {
            // That a replica lacks the row proves nothing, but an update that finds none does.
            if (values(session, key.name(), "").isEmpty()
                    && session.jdbc.update(
                                    "UPDATE " + table() + " SET max_id = max_id + 1 WHERE biz_tag = ?", key.name())
                            == 0) {
                segments().requireFits(key.tag(), "biz_tag", key.name());
                newRow(key.tag(), counter, description).insert(session, key.name());
            }
        });
    }

    private NewRow newRow(String tag, SegmentCounter counter, @Nullable String description) {
        segments().requireBelowCeiling(tag, "max_id", counter.value() + offset);
        NewRow row = new NewRow(segments(), tag, "biz_tag")
                .with("max_id", counter.value() + offset)
                .with("step", Objects.requireNonNull(counter.step()));
        String column = schema.descriptionColumn();
        return description == null ? row : row.with(column, segments().cut(column, description));
    }

    @Override
    public Map<String, Long> inspect(TagSettings settings, CounterKey current) {
        String tag = settings.tag();
        segments().requireFits(tag, "biz_tag", current.name());
        SimilarRowNames lookalikes = new SimilarRowNames(database, schema, listed, tag);
        lookalikes.requireNone(lookalikes.shards(), schema.sequences(), ShardedStrategy.NAME);
        List<String> names = lookalikes.counters();
        Map<String, Long> values = new HashMap<>();
        if (!names.isEmpty()) {
            database.transact(session -> rows(session, names, ""))
                    .forEach((name, rows) ->
                            values.put(name.substring(tag.length()), rows.get(0).maxId() - offset));
        }
        boolean willInsert = values.isEmpty() ? settings.createMissing() : settings.reset() != Reset.NEVER;
        if (willInsert && segments().exists()) {
            newRow(tag, new SegmentCounter(settings.start() - 1, 1), settings.description())
                    .rehearse(database);
        }
        return values;
    }

    @Override
    public Ceiling ceiling(boolean askAgain) {
        if (askAgain) {
            schema.refresh(TableKind.SEGMENT);
        }
        Ceiling column = segments().ceiling("max_id");
        return new Ceiling(column.highest() - offset, column.remedy());
    }

    @Override
    public String resumeSteps(CounterKey key) {
        String name = Sql.literal(schema.dialect, key.name());
        String n = offset == 0 ? "<N>" : "<N> + " + offset;
        return "UPDATE " + table() + " SET max_id = " + n + " WHERE biz_tag = " + name + "; "
                + states.clearMark(key.tag())
                + " If the row is lost, begin instead with: INSERT INTO " + table()
                + " (biz_tag, max_id, step) VALUES (" + name + ", " + n + ", 5000);";
    }
}
