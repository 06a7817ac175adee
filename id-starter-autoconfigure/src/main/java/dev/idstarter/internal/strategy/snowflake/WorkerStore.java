package dev.idstarter.internal.strategy.snowflake;

import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.CounterStore;

/**
 * The atomic, durable steps that snowflake tags need of a store. A write changes nothing unless the tag's record has no
 * mark and the given generation. Whether it did must follow from the write itself, never from a read.
 */
public interface WorkerStore extends CounterStore<WorkerRows> {

    /** Replaces a row, or creates one that has no claims, provided that it and the floor are still as they were read. */
    boolean claim(String tag, long generation, long floor, WorkerRow found, WorkerRow next);

    /**
     * Replaces a row that still has the claims of {@code held}.
     *
     * @param atMost the row's time must lie between that of {@code held} and this
     */
    boolean replace(String tag, long generation, WorkerRow held, long atMost, WorkerRow next);

    /** Sets the floor to this ID, if it is lower or missing. */
    void raiseFloor(String tag, long id);

    /** The commands that set a stopped tag's floor to N and clear its mark. Does no I/O. */
    String resumeSteps(String tag);

    /** A store that can't hold every time is refused at start-up. */
    @Override
    default Ceiling ceiling(boolean askAgain) {
        return Ceiling.NONE;
    }
}
