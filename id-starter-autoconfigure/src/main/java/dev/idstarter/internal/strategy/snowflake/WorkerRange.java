package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The worker numbers that a deployment may use, and which of them a node should claim. */
record WorkerRange(int first, int last) {

    /** Enough to keep nodes that start together from trying the same number again and again. */
    private static final int CHOICES = 16;

    /**
     * The rows that are equally good to claim; empty if every number is held. Used numbers come before new ones, so that
     * the rows stay few. A row whose time is ahead comes last, since the IDs would begin there.
     *
     * @param expired the tick up to which a reservation no longer holds its number
     * @param now the tick at which this node would begin
     */
    List<WorkerRow> best(WorkerRows rows, long expired, long now) {
        List<WorkerRow> free = rowsIn(rows)
                .filter(row -> !holds(row, expired))
                .sorted(Comparator.comparingLong(WorkerRow::until))
                .toList();
        List<WorkerRow> past = free.stream().filter(row -> row.until() <= now).toList();
        if (!past.isEmpty()) {
            return past;
        }
        // From a random number on, so that deployments on two databases are unlikely to make the same IDs.
        int size = last - first + 1;
        int offset = ThreadLocalRandom.current().nextInt(size);
        List<WorkerRow> unused = IntStream.range(0, size)
                .map(i -> first + (offset + i) % size)
                .filter(worker -> !rows.byWorker().containsKey(worker))
                .limit(CHOICES)
                .mapToObj(WorkerRow::unused)
                .toList();
        return unused.isEmpty() ? free.stream().limit(1).toList() : unused;
    }

    /** The rows whose owners must be gone if they stop changing. */
    List<WorkerRow> beating(WorkerRows rows) {
        return rowsIn(rows).filter(WorkerRow::isBeating).toList();
    }

    /** Whether half of the numbers or more are held. */
    boolean isCrowded(WorkerRows rows, long expired) {
        return 2 * rowsIn(rows).filter(row -> holds(row, expired)).count() >= last - first + 1;
    }

    SetupException allHeld(String tag, WorkerRows rows) {
        long soonest = rowsIn(rows).mapToLong(WorkerRow::until).min().orElseThrow();
        return new SetupException(
                "Tag " + quote(tag) + " has no free worker number: all of " + this
                        + " are held by other nodes, or by nodes that ended without closing. The first reservation ends at "
                        + Instant.ofEpochMilli(soonest) + ", unless its node extends it.",
                "Wait for that, run fewer nodes, or widen " + property(tag, "workers")
                        + ". More worker-bits need a new tag.");
    }

    private Stream<WorkerRow> rowsIn(WorkerRows rows) {
        return rows.byWorker().values().stream().filter(row -> row.worker() >= first && row.worker() <= last);
    }

    private static boolean holds(WorkerRow row, long expired) {
        return row.isHeld() && row.until() > expired;
    }

    @Override
    public String toString() {
        return first + "-" + last;
    }
}
