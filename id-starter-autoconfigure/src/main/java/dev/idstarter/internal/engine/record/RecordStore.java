package dev.idstarter.internal.engine.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state records of a store. The methods that read or write one may block. */
public interface RecordStore {

    /** The record as the primary has it; null if there is none. */
    @Nullable
    TagRecord record(String tag);

    /** Writes {@code next} if the record is still {@code expected}, null for none, and says whether it did. */
    boolean replace(@Nullable TagRecord expected, TagRecord next);

    /** At least the records that name a prefix which is not empty. Unreadable ones are left out. */
    List<TagRecord> prefixed();

    /** Throws unless the records have a place, or are about to get one. */
    default void requireRecords(String neededBy) {}

    /** Whether other processes see these records. Only then can a tag be moved or resumed. */
    default boolean isShared() {
        return true;
    }

    /** Whether there is a place for what format version 1 has no field for. */
    default boolean keepsDetails() {
        return true;
    }

    /** Throws unless that place exists or is about to be created. */
    default void requireDetails(String neededBy) {}
}
