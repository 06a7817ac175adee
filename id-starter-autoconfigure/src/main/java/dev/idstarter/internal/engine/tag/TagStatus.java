package dev.idstarter.internal.engine.tag;

import dev.idstarter.internal.engine.store.Reservations.Timing;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of one tag in this process, taken from memory.
 *
 * @param format the shape of the IDs, such as {@code NO{yyyyMMdd}{8 digits}}
 * @param period the first day of the current period; null if the tag never resets
 * @param issued IDs that this process has issued
 * @param buffered numbers held in memory for the current period; always 0 for sharded-step
 * @param rate IDs a second, recently
 * @param capacityUsed the share of the period's numbers that the store has given out, 0 to 1
 * @param waits calls that had to wait for the store
 * @param lastError the latest failure, free of SQL and credentials; null if there has been none
 */
public record TagStatus(
        String tag,
        String strategy,
        String store,
        String format,
        State state,
        @Nullable LocalDate period,
        long issued,
        long buffered,
        double rate,
        double capacityUsed,
        long waits,
        Timing succeeded,
        Timing failed,
        @Nullable String lastError) {

    public enum State {
        ISSUING,
        /** The store is down, and numbers are left in memory. */
        ON_BUFFER,
        /** The store is down, and no number is left in memory. */
        UNAVAILABLE,
        EXHAUSTED,
        STOPPED;

        public boolean canIssue() {
            return this == ISSUING || this == ON_BUFFER;
        }
    }
}
