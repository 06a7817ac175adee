package dev.idstarter.internal.sharded;

import dev.idstarter.internal.engine.RecordStore;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The atomic, durable steps that sharded-step needs of a store. */
public interface ShardStore extends RecordStore {

    /**
     * What is stored of a tag.
     *
     * @param rows by rising shard
     */
    record Reading(@Nullable TagRecord record, List<Row> rows) {}

    record Change(Row before, Row after) {}

    /** Reads each tag's record and, no earlier, its rows. A reading throws when it is opened if they are refused. */
    Map<String, Supplier<Reading>> read(List<String> tags);

    /**
     * Locks one row, and commits what the function makes of its value and date.
     *
     * @return empty if nothing was done, because the row is missing or the record has a mark or another count of stops
     */
    Optional<Change> change(String tag, int shard, long stops, UnaryOperator<Row> change);

    /**
     * Commits a change that was worked out in advance, one round trip sooner than {@link #change}.
     *
     * @return false if nothing was done, for the same reasons or because the row is not the change's {@code before}
     */
    boolean swap(String tag, long stops, Change change);

    /**
     * As {@link #replace}, and in the same transaction inserts these rows. It then raises the width of each existing row to the
     * record's.
     */
    boolean create(@Nullable TagRecord expected, TagRecord next, List<Row> rows);

    /** Throws if what the store holds under the name of a tag without a record rules out adopting it. */
    void inspect(TagSettings settings);

    /** Throws if the table can't hold these new rows. */
    void requireRoom(String tag, List<Row> rows);
}
