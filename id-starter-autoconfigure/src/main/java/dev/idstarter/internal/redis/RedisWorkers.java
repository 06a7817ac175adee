package dev.idstarter.internal.redis;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.RecordFields;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.strategy.snowflake.WorkerRow;
import dev.idstarter.internal.strategy.snowflake.WorkerRows;
import dev.idstarter.internal.strategy.snowflake.WorkerStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Snowflake's worker numbers on Redis: one hash per tag, with the floor and a field {@code claims:until} per worker. */
record RedisWorkers(RedisStore store) implements WorkerStore {

    private static final String WORKERS = ":workers";
    private static final String FLOOR = "floor";
    private static final Pattern ROW = Pattern.compile("(0|[1-9][0-9]{0,8})=([1-9][0-9]{0,14}):(0|[1-9][0-9]{0,14})");

    @Override
    public Map<String, Supplier<Reading<WorkerRows>>> read(List<Probe> probes, boolean onPrimary) {
        return store.read(
                probes,
                probe -> store.readCall(probe.tag(), List.of(WORKERS), "hash"),
                (probe, reply) -> new Reading<>(
                        RecordFields.read(probe.tag(), RedisStore.fields(reply, 1)), rows(probe.tag(), reply.get(0))));
    }

    private WorkerRows rows(String tag, String lines) {
        String key = store.key(tag, WORKERS);
        long floor = WorkerRows.NO_FLOOR;
        Map<Integer, WorkerRow> rows = new HashMap<>();
        for (String line : lines.lines().toList()) {
            Matcher row = ROW.matcher(line);
            if (line.startsWith(FLOOR + "=")) {
                floor = RedisStore.number(key, line.substring(FLOOR.length() + 1));
            } else if (row.matches()) {
                int worker = Integer.parseInt(row.group(1));
                rows.put(worker, new WorkerRow(worker, Long.parseLong(row.group(2)), Long.parseLong(row.group(3))));
            } else {
                throw new SetupException(
                        "The Redis key " + quote(key) + " holds " + quote(line) + ", which is not a worker's row.",
                        "Undo the edit that damaged it, or change id-starter.redis.key-prefix.");
            }
        }
        return new WorkerRows(floor, rows);
    }

    @Override
    public boolean claim(String tag, long generation, long floor, WorkerRow found, WorkerRow next) {
        return write(tag, generation, floor, found, found.until(), next);
    }

    @Override
    public boolean replace(String tag, long generation, WorkerRow held, long atMost, WorkerRow next) {
        return write(tag, generation, "*", held, atMost, next);
    }

    private boolean write(String tag, long generation, Object floor, WorkerRow row, long atMost, WorkerRow next) {
        String value = next.claims() + ":" + next.until();
        return !run(tag, "worker", generation, floor, row.worker(), row.claims(), row.until(), atMost, value)
                .isEmpty();
    }

    @Override
    public void raiseFloor(String tag, long id) {
        run(tag, FLOOR, id);
    }

    private List<String> run(String tag, Object... args) {
        return store.run(store.call(tag, List.of(WORKERS), List.of(args)));
    }

    @Override
    public String resumeSteps(String tag) {
        return "HSET " + RedisStore.literal(store.key(tag, WORKERS)) + " " + FLOOR + " <N>; " + store.clearMark(tag);
    }

    @Override
    public boolean mayLag() {
        return store.mayLag();
    }
}
