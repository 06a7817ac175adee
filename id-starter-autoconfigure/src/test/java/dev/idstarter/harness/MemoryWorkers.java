package dev.idstarter.harness;

import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.strategy.snowflake.WorkerRow;
import dev.idstarter.internal.strategy.snowflake.WorkerRows;
import dev.idstarter.internal.strategy.snowflake.WorkerStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One snowflake tag's store in memory, which several {@link EngineRig}s may share. */
public final class MemoryWorkers extends MemoryRecords implements WorkerStore {

    /** Runs after each committed write of a row, and may throw. */
    public volatile Runnable afterWriting = () -> {};

    private final Map<Integer, WorkerRow> rows = new HashMap<>();
    private long floor = WorkerRows.NO_FLOOR;

    public synchronized WorkerRow row(int worker) {
        return rows.getOrDefault(worker, new WorkerRow(worker, 0, 0));
    }

    public synchronized List<WorkerRow> rows() {
        return List.copyOf(rows.values());
    }

    public synchronized void put(WorkerRow row) {
        rows.put(row.worker(), row);
    }

    @Override
    public synchronized Map<String, Supplier<Reading<WorkerRows>>> read(List<Probe> probes, boolean onPrimary) {
        Reading<WorkerRows> reading = new Reading<>(record, new WorkerRows(floor, new HashMap<>(rows)));
        return Map.of(probes.get(0).tag(), () -> reading);
    }

    @Override
    public synchronized boolean claim(String tag, long generation, long floor, WorkerRow found, WorkerRow next) {
        return floor == this.floor && replace(tag, generation, found, found.until(), next);
    }

    @Override
    public synchronized boolean replace(String tag, long generation, WorkerRow held, long atMost, WorkerRow next) {
        beforeReserving.run();
        WorkerRow row = row(held.worker());
        if (!admits(generation)
                || row.claims() != held.claims()
                || row.until() < held.until()
                || row.until() > atMost) {
            return false;
        }
        put(next);
        afterWriting.run();
        return true;
    }

    @Override
    public synchronized void raiseFloor(String tag, long id) {
        floor = Math.max(floor, id);
    }

    @Override
    public String resumeSteps(String tag) {
        return "Raise the floor.";
    }
}
