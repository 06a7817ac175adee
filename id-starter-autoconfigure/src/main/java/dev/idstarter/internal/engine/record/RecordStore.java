package dev.idstarter.internal.engine.record;

import org.jspecify.annotations.Nullable;

/** The state records of a store. The methods that read or write one may block. */
public interface RecordStore {

    /** The record as the primary has it; null if there is none. */
    @Nullable
    TagRecord record(String tag);

    /** Writes {@code next} if the record is still {@code expected}, null for none, and says whether it did. */
    boolean replace(@Nullable TagRecord expected, TagRecord next);

    /** Throws unless the records have a place, or are about to get one. */
    default void requireRecords(String neededBy) {}
}
