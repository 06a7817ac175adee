package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.record.TagRecord;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One atomic try at a reservation, with no policy: {@link Guard#reserve} decides what follows from each outcome.
 *
 * @param <C> the counters, as the store reads them
 * @param <R> what the strategy makes of a reservation
 */
public interface Step<C, R> {

    /**
     * What a try must keep to.
     *
     * @param record as last accepted. A write must change nothing unless the stored one has this generation and no mark
     * @param highest the highest number that may be reserved
     * @param checked the counters as a check has just found them; null if there was no check since the call began
     * @param confirmed whether that check was on the primary
     * @param <C> as above
     */
    record Terms<C>(
            TagRecord record, long highest, @Nullable C checked, boolean confirmed) {}

    Attempt<R> attempt(Terms<C> terms);

    /** The result, or the exception, for a counter that has too few numbers above {@code last}. */
    R whenFull(long last);

    /** The result, or the exception, for a period that may not be used. {@code later} is one that may. */
    R whenPassed(LocalDate later);
}
