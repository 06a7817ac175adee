package dev.idstarter.internal.jdbc.counters;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.jdbc.connection.Sql;
import dev.idstarter.internal.jdbc.schema.Schema;
import dev.idstarter.internal.jdbc.schema.Table;
import dev.idstarter.internal.jdbc.schema.TableKind;
import dev.idstarter.internal.strategy.snowflake.SnowflakeStrategy;
import dev.idstarter.internal.strategy.snowflake.WorkerRow;
import dev.idstarter.internal.strategy.snowflake.WorkerRows;
import dev.idstarter.internal.strategy.snowflake.WorkerStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.dao.DuplicateKeyException;

/**
 * Snowflake's worker numbers in the worker table. Each write is one statement that commits itself, so a node that freezes
 * holds no lock. The floor is the row of the worker -1.
 */
public record JdbcWorkerStore(Database database, Schema schema, StateTable states)
        implements WorkerStore, CounterTable<WorkerRows> {

    private static final int FLOOR = -1;
    private static final String COLUMNS = " (tag, worker, claims, reserved_until) ";
    private static final String IS_FLOOR = " WHERE tag = ? AND worker = " + FLOOR;

    private Table workers() {
        return schema.table(TableKind.WORKER);
    }

    private String table() {
        return workers().name();
    }

    @Override
    public void requireTable(String neededBy) {
        schema.require(TableKind.WORKER, neededBy);
        workers().requireUsable(List.of("tag", "worker", "claims", "reserved_until"));
        Ceiling ceiling = workers().ceiling("reserved_until");
        if (ceiling.highest() < Long.MAX_VALUE) {
            throw new SetupException(
                    "Table " + table() + " can't hold the times of " + neededBy + ".", ceiling.remedy());
        }
    }

    @Override
    public Map<String, Supplier<Reading<WorkerRows>>> read(List<Probe> probes, boolean onPrimary) {
        List<String> tags = probes.stream().map(Probe::tag).toList();
        return states.read(probes, onPrimary, TableKind.WORKER, SnowflakeStrategy.NAME, "tag", (session, ending) -> {
            Map<String, List<WorkerRow>> rows = new HashMap<>();
            if (workers().exists()) {
                String select = "SELECT tag, worker, claims, reserved_until FROM " + table() + " WHERE tag";
                Sql.selectIn(session, select, tags, ending, row -> {
                    rows.computeIfAbsent(row.getString(1), tag -> new ArrayList<>())
                            .add(new WorkerRow(row.getInt(2), row.getLong(3), row.getLong(4)));
                });
            }
            return probe -> byWorker(probe.tag(), rows.getOrDefault(probe.tag(), List.of()));
        });
    }

    private WorkerRows byWorker(String tag, List<WorkerRow> found) {
        Map<Integer, WorkerRow> rows = new HashMap<>();
        for (WorkerRow row : found) {
            if (rows.put(row.worker(), row) != null || row.until() < 0 || (row.claims() < 1 && row.worker() != FLOOR)) {
                throw new SetupException(
                        "Table " + table() + " has a damaged or doubled row for worker " + row.worker() + " of tag "
                                + quote(tag) + ".",
                        "Undo the edit, and give the table its primary key (tag, worker).");
            }
        }
        WorkerRow floor = rows.remove(FLOOR);
        return new WorkerRows(floor == null ? WorkerRows.NO_FLOOR : floor.until(), rows);
    }

    @Override
    public boolean claim(String tag, long generation, long floor, WorkerRow found, WorkerRow next) {
        if (found.claims() == 0) {
            // Some databases can't tell the type of a parameter in a select list.
            return insert(
                    "SELECT tag, " + next.worker() + ", " + next.claims() + ", " + next.until() + " FROM " + table()
                            + IS_FLOOR + " AND reserved_until = ? AND " + states.generationWhileClear() + " = ?",
                    tag,
                    floor,
                    tag,
                    generation);
        }
        // MySQL lets an update read its own table only through a derived one.
        String sameFloor = " AND (SELECT id FROM (SELECT MAX(reserved_until) AS id FROM " + table() + IS_FLOOR
                + ") stored_floor) = ?";
        return update(tag, generation, found, found.until(), next, sameFloor, tag, floor);
    }

    @Override
    public boolean replace(String tag, long generation, WorkerRow held, long atMost, WorkerRow next) {
        return update(tag, generation, held, atMost, next, "");
    }

    private boolean update(
            String tag, long generation, WorkerRow row, long atMost, WorkerRow next, String condition, Object... more) {
        String sql = "UPDATE " + table() + " SET claims = ?, reserved_until = ? WHERE tag = ? AND worker = ?"
                + " AND claims = ? AND reserved_until BETWEEN ? AND ? AND " + states.generationWhileClear() + " = ?"
                + condition;
        Stream<Object> args = Stream.of(
                next.claims(), next.until(), tag, row.worker(), row.claims(), row.until(), atMost, tag, generation);
        return database.update(sql, Stream.concat(args, Stream.of(more)).toArray()) == 1;
    }

    private boolean insert(String source, Object... args) {
        try {
            return database.update("INSERT INTO " + table() + COLUMNS + source, args) == 1;
        } catch (DuplicateKeyException e) {
            return false;
        }
    }

    @Override
    public void raiseFloor(String tag, long id) {
        workers().requireFits(tag, "tag", tag);
        if (!insert("VALUES (?, " + FLOOR + ", 0, ?)", tag, id)) {
            String sql = "UPDATE " + table() + " SET reserved_until = ?" + IS_FLOOR + " AND reserved_until < ?";
            database.transact(session -> session.jdbc.update(sql, id, tag, id));
        }
    }

    @Override
    public String resumeSteps(String tag) {
        String name = Sql.literal(schema.dialect, tag);
        return "UPDATE " + table() + " SET reserved_until = <N> WHERE tag = " + name + " AND worker = " + FLOOR + "; "
                + states.clearMark(tag) + " If that row is lost, begin instead with: INSERT INTO " + table() + COLUMNS
                + "VALUES (" + name + ", " + FLOOR + ", 0, <N>);";
    }
}
