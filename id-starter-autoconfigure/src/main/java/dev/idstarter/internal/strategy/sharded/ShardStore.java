package dev.idstarter.internal.strategy.sharded;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.CounterStore;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The atomic, durable steps that sharded-step needs of a store. A reading has all of a tag's rows, by rising shard. */
public interface ShardStore extends CounterStore<List<ShardRow>> {

    record RowChange(ShardRow before, ShardRow after) {}

    /**
     * Locks one row, and commits what the function makes of its value and date.
     *
     * @param generation the record must have this generation, and no mark; empty to change the row whatever the record says
     * @return empty if nothing was done, because the row is missing or the record is not as expected
     */
    Optional<RowChange> change(String tag, int shard, OptionalLong generation, UnaryOperator<ShardRow> change);

    /**
     * Commits a change that was worked out in advance, in one statement.
     *
     * @return false if nothing was done, for the same reasons or because the row is not the change's {@code before}
     */
    boolean swap(String tag, long generation, RowChange change);

    /**
     * As {@link RecordStore#replace}, and in the same transaction inserts these rows. Without any, it raises the width of
     * each existing row to the record's.
     */
    boolean create(@Nullable TagRecord expected, TagRecord next, List<ShardRow> rows);

    /** Throws if what the store holds under the name of a tag without a record rules out adopting it. */
    void inspect(TagSettings settings);

    /** Throws if the table can't hold these new rows. */
    void requireRoom(String tag, List<ShardRow> rows);

    /**
     * The commands that raise a stopped tag's rows to N and clear its mark. Does no I/O.
     *
     * @param unused all the tag's rows as they were before their first use
     */
    String resumeSteps(CounterKey key, List<ShardRow> unused);

    /** The name of the table that holds the rows. */
    String table();
}
