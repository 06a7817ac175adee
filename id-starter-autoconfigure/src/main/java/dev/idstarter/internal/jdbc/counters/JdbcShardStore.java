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
import dev.idstarter.internal.strategy.segment.SegmentStrategy;
import dev.idstarter.internal.strategy.sharded.ShardRow;
import dev.idstarter.internal.strategy.sharded.ShardStore;
import dev.idstarter.internal.strategy.sharded.ShardStore.RowChange;
import dev.idstarter.internal.strategy.sharded.ShardedStrategy;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Sharded-step in the sequence table. */
public final class JdbcShardStore implements ShardStore, CounterTable<List<ShardRow>> {

    /** MySQL's zero date, which its driver rejects, counts as none. */
    private static final String DATE = "CASE WHEN cur_date >= DATE '1000-01-01' THEN CAST(cur_date AS date) END";

    private final Database database;
    private final Schema schema;
    private final StateTable states;
    private final RowNames listed;

    public JdbcShardStore(Database database, Schema schema, StateTable states, RowNames listed) {
        this.database = database;
        this.schema = schema;
        this.states = states;
        this.listed = listed;
    }

    @Override
    public void requireTable(String neededBy) {
        schema.require(TableKind.SEQUENCE, neededBy);
        schema.checkSequences();
    }

    @Override
    public String table() {
        return sequences().name();
    }

    private Table sequences() {
        return schema.sequences();
    }

    /** In the order that {@link #row} reads. */
    private String columns() {
        return "current_value, " + sequences().quoted("increment") + ", " + DATE + ", default_value, seq_len, prefix";
    }

    private static ShardRow row(ResultSet result, int shard) throws SQLException {
        long current = result.getLong(1);
        boolean blank = result.wasNull();
        long increment = result.getLong(2);
        LocalDate date = result.getObject(3, LocalDate.class);
        long first = result.getLong(4);
        // Not from the node's start, in which two nodes may differ: their rows' numbers would then meet.
        first = result.wasNull() ? shard + 1 : first;
        int digits = result.getInt(5);
        String prefix = result.getString(6);
        // A dated row without a value has lost it. No increment makes the row fail every check.
        return new ShardRow(
                shard,
                current,
                blank && date != null ? 0 : increment,
                date,
                first,
                digits > 0 ? digits : null,
                prefix == null ? null : prefix.strip());
    }

    @Override
    public Map<String, Supplier<Reading<List<ShardRow>>>> read(List<Probe> probes, boolean onPrimary) {
        List<String> tags = probes.stream().map(Probe::tag).toList();
        return states.read(probes, onPrimary, TableKind.SEQUENCE, ShardedStrategy.NAME, "name", (session, ending) -> {
            Map<String, List<ShardRow>> rows = rows(session, tags, ending);
            return probe -> sorted(probe.tag(), rows.getOrDefault(probe.tag(), List.of()));
        });
    }

    private Map<String, List<ShardRow>> rows(Session session, List<String> tags, String ending) {
        Table table = sequences();
        if (!table.exists() || tags.isEmpty()) {
            return Map.of();
        }
        Set<String> wanted = Set.copyOf(tags);
        Map<String, List<ShardRow>> rows = new HashMap<>();
        RowCallbackHandler collect = result -> {
            Matcher name =
                    RowNames.SHARD_NAME.matcher(table.unpadded("name", Objects.toString(result.getString(7), "")));
            if (name.matches() && wanted.contains(name.group(1))) {
                rows.computeIfAbsent(name.group(1), tag -> new ArrayList<>())
                        .add(row(result, Integer.parseInt(name.group(2))));
            }
        };
        String pattern = tags.size() == 1 ? Sql.escaped(tags.get(0)) + "!_%" : "%";
        session.jdbc.query(
                "SELECT " + columns() + ", name FROM " + table.name() + " WHERE name LIKE ? ESCAPE '!'" + ending,
                collect,
                pattern);
        return rows;
    }

    private List<ShardRow> sorted(String tag, List<ShardRow> rows) {
        if (rows.stream().map(ShardRow::shard).distinct().count() < rows.size()) {
            throw new SetupException(
                    "Table " + table() + " has two rows of one name for tag " + quote(tag) + ".",
                    "Keep only the one that is further on, then add the key: ALTER TABLE " + table()
                            + " ADD UNIQUE (name);");
        }
        for (ShardRow row : rows) {
            if (row.increment() == 0) {
                throw new SetupException(
                        "Row " + quote(tag + "_" + row.shard()) + " in " + table()
                                + " has no increment, or has a cur_date but a NULL current_value.",
                        "Set increment to the number of rows of tag " + quote(tag)
                                + ", and current_value to the last number that the row issued.");
            }
        }
        return rows.stream().sorted(Comparator.comparingInt(ShardRow::shard)).toList();
    }

    @Override
    public Optional<RowChange> change(String tag, int shard, OptionalLong generation, UnaryOperator<ShardRow> change) {
        String name = tag + "_" + shard;
        return database.transact(session -> {
            List<Optional<ShardRow>> rows = session.jdbc.query(
                    "SELECT " + columns() + ", " + states.generationWhileClear() + " FROM " + table()
                            + " WHERE name = ?" + Sql.LOCKING,
                    (result, i) ->
                            generation.isEmpty() || (result.getLong(7) == generation.getAsLong() && !result.wasNull())
                                    ? Optional.of(row(result, shard))
                                    : Optional.empty(),
                    tag,
                    name);
            ShardRow before = rows.size() == 1 ? rows.get(0).orElse(null) : null;
            if (before == null) {
                return Optional.<RowChange>empty();
            }
            RowChange made = new RowChange(before, change.apply(before));
            if (!made.after().equals(before) && !move(session.jdbc::update, tag, generation, made)) {
                // A driver may replay a transaction on a new connection, which frees the lock for a moment.
                throw new ConcurrencyFailureException(
                        "Row " + quote(name) + " or its state record changed while it was locked.");
            }
            return Optional.of(made);
        });
    }

    @Override
    public boolean swap(String tag, long generation, RowChange change) {
        return move(database::update, tag, OptionalLong.of(generation), change);
    }

    /** Writes the change if the row and the record are as it expects. */
    private boolean move(
            ToIntBiFunction<String, Object[]> update, String tag, OptionalLong generation, RowChange change) {
        ShardRow before = change.before();
        String sql = "UPDATE " + table() + " SET current_value = ?, cur_date = ? WHERE name = ?"
                + " AND COALESCE(current_value, 0) = ? AND " + sequences().quoted("increment")
                + " = ? AND COALESCE(default_value, ?) = ? AND " + DATE + (before.date() == null ? " IS NULL" : " = ?");
        List<Object> args = new ArrayList<>(List.of(
                change.after().current(),
                Objects.requireNonNull(change.after().date()),
                tag + "_" + before.shard(),
                before.current(),
                before.increment(),
                before.shard() + 1,
                before.first()));
        Optional.ofNullable(before.date()).ifPresent(args::add);
        if (generation.isPresent()) {
            sql += " AND " + states.generationWhileClear() + " = ?";
            args.addAll(List.of(tag, generation.getAsLong()));
        }
        return update.applyAsInt(sql, args.toArray()) == 1;
    }

    @Override
    public boolean create(@Nullable TagRecord expected, TagRecord next, List<ShardRow> rows) {
        String tag = next.tag();
        Table table = sequences();
        boolean created = states.replace(expected, next, session -> {
            for (ShardRow row : rows) {
                newRow(tag, row).insert(session, tag + "_" + row.shard());
            }
        });
        // One row at a time and outside the record's transaction, so that no transaction holds two rows.
        int digits = next.settings().digits();
        boolean wider =
                rows.isEmpty() && (expected == null || expected.settings().digits() < digits);
        for (int shard = 0; created && wider && shard < next.settings().shards(); shard++) {
            String name = tag + "_" + shard;
            database.transact(session -> session.jdbc.update(
                    "UPDATE " + table.name() + " SET seq_len = ? WHERE name = ? AND seq_len < ?",
                    digits,
                    name,
                    digits));
        }
        return created;
    }

    private NewRow newRow(String tag, ShardRow row) {
        return new NewRow(sequences(), tag, "name")
                .with("current_value", row.current())
                .with("increment", row.increment())
                .with("cur_date", row.date())
                .with("default_value", row.first())
                .with("seq_len", row.digits())
                .with("prefix", row.prefix());
    }

    @Override
    public void inspect(TagSettings settings) {
        SimilarRowNames lookalikes = new SimilarRowNames(database, schema, listed, settings.tag());
        lookalikes.requireNone(lookalikes.counters(), schema.segments(), SegmentStrategy.NAME);
        lookalikes.shards();
    }

    @Override
    public void requireRoom(String tag, List<ShardRow> rows) {
        ShardRow last = rows.get(rows.size() - 1);
        sequences().requireFits(tag, "name", tag + "_" + last.shard());
        sequences().requireFits(tag, "prefix", Objects.requireNonNullElse(last.prefix(), ""));
        sequences().requireBelowCeiling(tag, "current_value", last.first());
        sequences().requireBelowCeiling(tag, "default_value", last.first());
        if (sequences().exists()) {
            newRow(tag, last).rehearse(database);
        }
    }

    @Override
    public Ceiling ceiling(boolean askAgain) {
        if (askAgain) {
            schema.refresh(TableKind.SEQUENCE);
        }
        return sequences().ceiling("current_value");
    }

    @Override
    public String resumeSteps(CounterKey key, List<ShardRow> unused) {
        String increment = sequences().quoted("increment");
        Function<ShardRow, String> name = row -> Sql.literal(schema.dialect, key.tag() + "_" + row.shard());
        String names = unused.stream().map(name).collect(Collectors.joining(", "));
        String rows = unused.stream()
                .map(row -> "(" + name.apply(row) + ", " + row.current() + ", " + row.increment() + ", " + row.first()
                        + ", " + row.digits() + ", "
                        + Sql.literal(schema.dialect, Objects.requireNonNullElse(row.prefix(), "")) + ")")
                .collect(Collectors.joining(", "));
        String first = "COALESCE(default_value, CAST(REPLACE(name, " + Sql.literal(schema.dialect, key.tag() + "_")
                + ", '') AS decimal) + 1)";
        // The message may be pasted after a row has moved on to a later period, and must not set that row back.
        String notLater = key.reset() == Reset.NEVER
                ? ""
                : " AND (cur_date IS NULL OR cur_date < '" + key.reset().after(key.period()) + "')";
        return "UPDATE " + table() + " SET current_value = " + first + " + " + increment
                + " * GREATEST(0, FLOOR((<N> * 1.0 - " + first + ") / " + increment + ")), cur_date = '" + key.period()
                + "' WHERE name IN (" + names + ")" + notLater + "; " + states.clearMark(key.tag())
                + " If a row is lost, first insert it again like the others, with its own default_value."
                + " If every row is lost, begin with: INSERT INTO " + table() + " (name, current_value, "
                + increment
                + ", default_value, seq_len, prefix) VALUES " + rows + ";";
    }
}
