package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.internal.Text.grouped;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of one tag's worker numbers.
 *
 * @param floor an ID above whose tick every claim begins, whatever its row says. It is created before the tag's record,
 *     and is {@link #NO_FLOOR} if it is missing
 */
public record WorkerRows(long floor, Map<Integer, WorkerRow> byWorker) {

    public static final long NO_FLOOR = -1;

    static final WorkerRows NONE = new WorkerRows(NO_FLOOR, Map.of());

    WorkerRow of(int worker) {
        return byWorker.getOrDefault(worker, WorkerRow.unused(worker));
    }

    /** These rows and those, with the higher of each. A row that the floor has passed says nothing any more. */
    WorkerRows merge(WorkerRows other, BitLayout layout) {
        long higher = Math.max(floor, other.floor);
        Map<Integer, WorkerRow> all = new HashMap<>();
        for (WorkerRows rows : List.of(this, other)) {
            for (WorkerRow row : rows.byWorker.values()) {
                if (row.until() > layout.tickOf(higher)) {
                    all.merge(row.worker(), row, (one, another) -> one.isBelow(another) ? another : one);
                }
            }
        }
        return new WorkerRows(higher, all);
    }

    /** What a later reading has forgotten of these rows, in words; null if nothing that matters. */
    @Nullable
    String lostIn(WorkerRows later, BitLayout layout) {
        if (later.floor == NO_FLOOR) {
            return "its worker rows are missing, or the one that holds their floor";
        }
        if (later.floor < floor) {
            return "the floor of its workers was set back to " + grouped(later.floor);
        }
        for (WorkerRow row : byWorker.values()) {
            WorkerRow now = later.of(row.worker());
            if (now.isBelow(row) && row.until() > layout.tickOf(later.floor)) {
                return "the row of its worker " + row.worker()
                        + (now.claims() == 0 ? " is missing" : " was set back to " + Instant.ofEpochMilli(now.until()));
            }
        }
        return null;
    }
}
