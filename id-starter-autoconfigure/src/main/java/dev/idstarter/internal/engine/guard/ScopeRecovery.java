package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.rows.ApplicationRows;
import dev.idstarter.internal.format.IdPrinter;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to raise the counters of an open tag that has one for each scope, and may use those of any period. Runs on a store thread, unless a method says otherwise. */
public interface ScopeRecovery {

    /** Whether the numbers may have no gaps, and the counters lie with the documents. */
    boolean isGapless();

    /** Whether each scope may choose a format of its own. */
    boolean hasScopeFormats();

    /** Whether {@code idsresume} is sure to mend a stop with this mark. Does no I/O. */
    boolean canResume(StopMark mark);

    /** Lets the next number of the printer's scope and period lie above {@code number}. Safe to repeat. */
    void raise(IdPrinter printer, long number);

    /** Raises the counters that this node has seen, and that of the mark, to what is known of them. Safe to repeat. */
    void raiseToKnown(@Nullable StopMark mark);

    /**
     * Raises the same counters above these rows too, since no caller checks a counter that exists. Runs on the calling
     * thread, and is safe to repeat.
     *
     * @param skip whether a counter that is behind the rows also skips, as after a restore
     */
    void raiseAboveRows(ApplicationRows rows, @Nullable StopMark mark, boolean skip);

    /** The last of the application's rows that follow {@code number} in that scope and day's period; else {@code number}. Runs on the calling thread. */
    long lastInRows(List<String> scope, LocalDate day, long number);

    /** Whether the table has lost the tag's rows, so that the counters which are missing are not new. */
    boolean hasLostAll(TagRecord record);

    /** Accepts that loss, when the application's rows can stand in for the counters. */
    void acceptLoss(TagRecord record);

    /**
     * Replaces the record, and in the same atomic step lets every counter skip {@code most} numbers, or a tenth of what
     * it has left if that is less.
     */
    boolean skipEverywhere(TagRecord expected, TagRecord next, long most);
}
