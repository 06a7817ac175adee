package dev.idstarter.internal.engine;

import dev.idstarter.internal.engine.Capacity.Ceiling;
import org.jspecify.annotations.Nullable;

/** What the stores of both strategies do for the state record. Every method may block, and reads from the primary. */
public interface RecordStore {

    @Nullable
    TagRecord record(String tag);

    /** Writes {@code next} if the record is still {@code expected}, null for none, and says whether it did. */
    boolean replace(@Nullable TagRecord expected, TagRecord next);

    /** The store's time, in milliseconds of the epoch. */
    long time();

    /**
     * The highest number that a counter can hold.
     *
     * @param askAgain whether to look at the store, in case an operator has widened the column
     */
    Ceiling ceiling(boolean askAgain);

    /** The commands that raise a stopped tag's counter to N and clear its mark. Does no I/O. */
    String resumeSteps(TagRecord record, String counterSuffix, Mark mark);
}
