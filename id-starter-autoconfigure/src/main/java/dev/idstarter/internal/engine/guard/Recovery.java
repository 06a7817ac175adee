package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import java.time.LocalDate;
import java.util.SortedMap;

/** How a move or a resume reads and raises one tag's counters. Runs on a store thread, and is safe to repeat. */
public interface Recovery {

    /**
     * The highest number that the primary has given out, by period. Periods before the first are not known any more. The
     * current period is left out only if a counter is lost.
     *
     * @param seal whether to make sure that no reservation which is under way can still commit, once the record admits
     *     none
     */
    SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal);

    /** Lets the next number of that day's period lie above {@code number}, and creates the counters that it lacks. */
    void raise(LocalDate day, long number);

    /** Whether {@link #raise} can mend every counter of the tag. It can't for a series with a scope, or a gapless one. */
    boolean canBeRaised();

    /**
     * How to resume a stopped tag by hand, as sentences. Does no I/O.
     *
     * @param findN the sentence that says how to choose N, the number to raise a counter to
     */
    String resumeSteps(TagRecord record, StopMark mark, String findN);
}
