package dev.idstarter.internal.jdbc;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Capacity.Ceiling;
import dev.idstarter.internal.engine.Mark;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.jdbc.Connections.Session;
import dev.idstarter.internal.sharded.Row;
import dev.idstarter.internal.sharded.ShardStore;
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
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Sharded-step in the sequence table. */
final class JdbcShardStore extends StateTable implements ShardStore {

    /** MySQL's zero date, which its driver rejects, counts as none. */
    private static final String DATE = "CASE WHEN cur_date >= DATE '1000-01-01' THEN CAST(cur_date AS date) END";

    JdbcShardStore(Database database, Schema schema) {
        super(database, schema);
    }

    private Table table() {
        return schema.sequences();
    }

    /** In the order that {@link #row} reads. */
    private String columns() {
        return "current_value, " + table().quoted("increment") + ", " + DATE + ", default_value, seq_len, prefix";
    }

    private static Row row(ResultSet result, int shard) throws SQLException {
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
        return new Row(
                shard,
                current,
                blank && date != null ? 0 : increment,
                date,
                first,
                digits > 0 ? digits : null,
                prefix == null ? null : prefix.strip());
    }

    @Override
    public Map<String, Supplier<Reading>> read(List<String> tags) {
        return readByName(table(), "name", tags, session -> {
            Map<String, Map<String, String>> records = records(session, tags);
            Map<String, List<Row>> rows = rows(session, tags);
            Map<String, Supplier<Reading>> readings = new HashMap<>();
            for (String tag : tags) {
                readings.put(
                        tag,
                        () -> new Reading(
                                TagRecord.fromFields(tag, records.getOrDefault(tag, Map.of())),
                                sorted(tag, rows.getOrDefault(tag, List.of()))));
            }
            return readings;
        });
    }

    private Map<String, List<Row>> rows(Session session, List<String> tags) {
        Table table = table();
        if (!table.exists() || tags.isEmpty()) {
            return Map.of();
        }
        Set<String> wanted = Set.copyOf(tags);
        Map<String, List<Row>> rows = new HashMap<>();
        RowCallbackHandler collect = result -> {
            Matcher name =
                    Lookalikes.SHARD_NAME.matcher(table.unpadded("name", Objects.toString(result.getString(7), "")));
            if (name.matches() && wanted.contains(name.group(1))) {
                rows.computeIfAbsent(name.group(1), tag -> new ArrayList<>())
                        .add(row(result, Integer.parseInt(name.group(2))));
            }
        };
        String pattern = tags.size() == 1 ? Lookalikes.escaped(tags.get(0)) + "!_%" : "%";
        session.jdbc.query(
                "SELECT " + columns() + ", name FROM " + table.name() + " WHERE name LIKE ? ESCAPE '!'",
                collect,
                pattern);
        return rows;
    }

    private List<Row> sorted(String tag, List<Row> rows) {
        if (rows.stream().map(Row::shard).distinct().count() < rows.size()) {
            throw new SetupException(
                    "Table " + table().name() + " has two rows of one name for tag " + quote(tag) + ".",
                    "Keep only the one that is further on, then add the key: ALTER TABLE " + table().name()
                            + " ADD UNIQUE (name);");
        }
        for (Row row : rows) {
            if (row.increment() == 0) {
                throw new SetupException(
                        "Row " + quote(tag + "_" + row.shard()) + " in " + table().name()
                                + " has no increment, or has a cur_date but a NULL current_value.",
                        "Set increment to the number of rows of tag " + quote(tag)
                                + ", and current_value to the last number that the row issued.");
            }
        }
        return rows.stream().sorted(Comparator.comparingInt(Row::shard)).toList();
    }

    @Override
    public Optional<Change> change(String tag, int shard, long stops, UnaryOperator<Row> change) {
        String name = tag + "_" + shard;
        return database.transact(session -> {
            List<Optional<Row>> rows = session.jdbc.query(
                    "SELECT " + columns() + ", " + stopsWhileClear() + " FROM " + table().name()
                            + " WHERE name = ? FOR UPDATE",
                    (result, i) -> result.getLong(7) == stops && !result.wasNull()
                            ? Optional.of(row(result, shard))
                            : Optional.empty(),
                    tag,
                    name);
            Row before = rows.size() == 1 ? rows.get(0).orElse(null) : null;
            if (before == null) {
                return Optional.<Change>empty();
            }
            Change made = new Change(before, change.apply(before));
            if (!made.after().equals(before) && !move(session, tag, stops, made)) {
                // A driver may replay a transaction on a new connection, which frees the lock for a moment.
                throw new ConcurrencyFailureException(
                        "Row " + quote(name) + " or its state record changed while it was locked.");
            }
            return Optional.of(made);
        });
    }

    @Override
    public boolean swap(String tag, long stops, Change change) {
        return database.transact(session -> move(session, tag, stops, change));
    }

    /** Writes the change if the row and the record are as it expects. */
    private boolean move(Session session, String tag, long stops, Change change) {
        Row before = change.before();
        String sql = "UPDATE " + table().name() + " SET current_value = ?, cur_date = ? WHERE name = ?"
                + " AND COALESCE(current_value, 0) = ? AND " + DATE
                + (before.date() == null ? " IS NULL" : " = DATE '" + before.date() + "'")
                + " AND " + table().quoted("increment") + " = ? AND COALESCE(default_value, ?) = ? AND "
                + stopsWhileClear() + " = ?";
        return session.jdbc.update(
                        sql,
                        change.after().current(),
                        change.after().date(),
                        tag + "_" + before.shard(),
                        before.current(),
                        before.increment(),
                        before.shard() + 1,
                        before.first(),
                        tag,
                        stops)
                == 1;
    }

    @Override
    public boolean create(@Nullable TagRecord expected, TagRecord next, List<Row> rows) {
        String tag = next.tag();
        Table table = table();
        boolean created = replace(expected, next, session -> {
            for (Row row : rows) {
                newRow(tag, row).insert(session, tag + "_" + row.shard());
            }
        });
        // One row at a time and outside the record's transaction, so that no transaction holds two rows.
        int digits = next.shape().digits();
        for (int shard = 0; created && rows.isEmpty() && shard < next.shape().shards(); shard++) {
            String name = tag + "_" + shard;
            database.transact(session -> session.jdbc.update(
                    "UPDATE " + table.name() + " SET seq_len = ? WHERE name = ? AND seq_len < ?",
                    digits,
                    name,
                    digits));
        }
        return created;
    }

    private NewRow newRow(String tag, Row row) {
        return new NewRow(table(), tag, "name")
                .with("current_value", row.current())
                .with("increment", row.increment())
                .with("cur_date", row.date())
                .with("default_value", row.first())
                .with("seq_len", row.digits())
                .with("prefix", row.prefix());
    }

    @Override
    public void inspect(TagSettings settings) {
        database.transact(session -> {
            Lookalikes lookalikes = new Lookalikes(session, schema, settings.tag());
            lookalikes.requireNone(lookalikes.counters(), schema.segments(), "segment");
            return lookalikes.shards();
        });
    }

    @Override
    public void requireRoom(String tag, List<Row> rows) {
        Row last = rows.get(rows.size() - 1);
        table().requireFits(tag, "name", tag + "_" + last.shard());
        table().requireFits(tag, "prefix", Objects.requireNonNullElse(last.prefix(), ""));
        table().requireBelowCeiling(tag, "current_value", last.first());
        table().requireBelowCeiling(tag, "default_value", last.first());
        if (table().exists()) {
            newRow(tag, last).rehearse(database);
        }
    }

    @Override
    public Ceiling ceiling(boolean askAgain) {
        if (askAgain) {
            schema.refreshSequences();
        }
        return table().ceiling("current_value");
    }

    @Override
    public String resumeSteps(TagRecord record, String counterSuffix, Mark mark) {
        String increment = table().quoted("increment");
        String names = IntStream.range(0, record.shape().shards())
                .mapToObj(shard -> literal(record.tag() + "_" + shard))
                .collect(Collectors.joining(", "));
        String first =
                "COALESCE(default_value, CAST(REPLACE(name, " + literal(record.tag() + "_") + ", '') AS decimal) + 1)";
        // The message may be pasted after a row has moved on to a later period, and must not set that row back.
        Reset reset = Reset.named(record.shape().reset());
        String notLater = reset == Reset.NEVER
                ? ""
                : " AND (cur_date IS NULL OR cur_date < '" + reset.after(mark.period()) + "')";
        return "UPDATE " + table().name() + " SET current_value = " + first + " + " + increment + " * CEIL(<N> * 1.0 / "
                + increment + "), cur_date = '" + mark.period() + "' WHERE name IN (" + names + ")" + notLater + "; "
                + clearMark(record.tag())
                + " If a row is lost, first insert it again like the others, with its own default_value.";
    }
}
