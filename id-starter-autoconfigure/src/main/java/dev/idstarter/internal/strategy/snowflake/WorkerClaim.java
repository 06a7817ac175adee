package dev.idstarter.internal.strategy.snowflake;

/**
 * A worker number that this node has claimed. The ticks above {@code after}, up to the row's, are its alone.
 *
 * @param row as this node has last committed it
 * @param asked the latest tick that an extension has asked for, which the row may have even if no reply came
 * @param since the store's time of the claim
 * @param crowded whether half of the numbers were held then, this one included
 */
record WorkerClaim(WorkerRow row, long after, long asked, long since, boolean crowded) {

    WorkerClaim asking(long tick) {
        return new WorkerClaim(row, after, tick, since, crowded);
    }

    WorkerClaim extendedTo(long tick) {
        return new WorkerClaim(row.extendedTo(tick), after, tick, since, crowded);
    }

    /**
     * Whether another process extends this very claim. A successor would have made a new one, so the store has lost the
     * claim and given it out again, or this process was cloned. Both may have issued with the same ticks.
     */
    boolean isSharedIn(WorkerRows rows) {
        WorkerRow stored = rows.of(row.worker());
        return stored.claims() == row.claims() && stored.until() > asked;
    }

    /** Whether another process has written the row. */
    boolean isTakenIn(WorkerRows rows) {
        return row.extendedTo(asked).isBelow(rows.of(row.worker()));
    }
}
