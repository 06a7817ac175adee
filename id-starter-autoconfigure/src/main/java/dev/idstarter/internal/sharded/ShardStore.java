package dev.idstarter.internal.sharded;

import dev.idstarter.internal.engine.CounterKey;
import dev.idstarter.internal.engine.CounterStore;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The atomic, durable steps that sharded-step needs of a store. A reading has all of a tag's rows, by rising shard. */
public interface ShardStore extends CounterStore<List<Row>> {

    record Change(Row before, Row after) {}

    /**
     * Locks one row, and commits what the function makes of its value and date.
     *
     * @param stops the count that the record must have, with no mark; empty to change the row whatever the record says
     * @return empty if nothing was done, because the row is missing or the record is not as expected
     */
    Optional<Change> change(String tag, int shard, OptionalLong stops, UnaryOperator<Row> change);

    /**
     * Commits a change that was worked out in advance, in one statement.
     *
     * @return false if nothing was done, for the same reasons or because the row is not the change's {@code before}
     */
    boolean swap(String tag, long stops, Change change);

    /**
     * As {@link RecordStore#replace}, and in the same transaction inserts these rows. Without any, it raises the width of
     * each existing row to the record's.
     */
    boolean create(@Nullable TagRecord expected, TagRecord next, List<Row> rows);

    /** Throws if what the store holds under the name of a tag without a record rules out adopting it. */
    void inspect(TagSettings settings);

    /** Throws if the table can't hold these new rows. */
    void requireRoom(String tag, List<Row> rows);

    /** The commands that raise a stopped tag's rows to N and clear its mark. Does no I/O. */
    String resumeSteps(CounterKey key, int shards);
}
