package dev.idstarter.internal.engine.store;

import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One kind of store. It offers a strategy that strategy's {@link CounterStore}, and has no policy of its own. */
public interface StoreDriver extends AutoCloseable {

    /** Comes first, and writes nothing. Returns the settings that can lose a counter. */
    List<Risk> connect();

    /** The store's time in milliseconds of the epoch; empty if it has no clock. */
    OptionalLong time();

    /** Null for a store that keeps no state records, because another party answers for its counters. */
    @Nullable
    RecordStore records();

    /** The readable records of these tags, and of all others that the store can list. A replica may answer. */
    List<TagRecord> knownTags(Set<String> named);

    /**
     * A strategy's counter store, the same object each time. Refuses tables that it can't work on. Does no I/O.
     *
     * @param neededBy the tag to name in a refusal
     * @return null if this store has none of the type
     */
    default <S extends CounterStore<?>> @Nullable S counterStore(Class<S> type, String neededBy) {
        return type.isInstance(this) ? type.cast(this) : null;
    }

    /** The tags' settings, in the same order, with what only the store knows of them. Writes no counter. */
    default List<TagSettings> complete(List<TagSettings> tags) {
        return tags;
    }

    /** The first write of a start-up, once nothing has been refused. These tags are about to be registered. */
    default void prepare(List<String> tags) {}

    /** The tags that have counters, each with the name of its strategy, if the store can list them. */
    default Map<String, String> tags() {
        return Map.of();
    }

    /** Whether overdue work may be interrupted. */
    default boolean isInterruptible() {
        return true;
    }

    /** Closes the connections that no work is using. Later work opens new ones. */
    default void disconnect() {}

    @Override
    default void close() {}
}
