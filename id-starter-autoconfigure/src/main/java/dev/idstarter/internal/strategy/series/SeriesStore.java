package dev.idstarter.internal.strategy.series;

import dev.idstarter.internal.engine.guard.ScopeRecovery;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.CounterStore;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.CountsAhead;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.SeenCounters;
import dev.idstarter.internal.format.IdPrinter;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;

/**
 * The atomic, durable steps that a series needs of a store. A counter is the last number that it has given out. A reading
 * has those of the asked counters that exist.
 */
public interface SeriesStore extends CounterStore<Map<CounterKey, Long>>, ScopeRows {

    /** In place of a counter that has no row. It is lower than any that has. */
    long NONE = SeenCounters.NOTHING;

    /** The most characters that a scope has as it is stored. */
    int LONGEST_SCOPE = 600;

    /** That of the row which shows that a table is the tag's. No scope is stored as this, since a tilde in a value is doubled. */
    String MARKER_SCOPE = "~";

    record CounterChange(long before, long after) {

        Run printedBy(IdPrinter printer) {
            return new Run(printer, before + 1, 1, (int) (after - before));
        }
    }

    /** The counters as the calling thread's transaction sees them. All methods run on that thread. */
    interface CallersRows extends ScopeRows, CountsAhead {

        /**
         * Adds to a counter, and leaves it locked.
         *
         * @param unused the value of a counter that has no row yet
         * @return the new value; {@link SeriesStore#NONE}, with no change, if that would lie above {@code highest}
         */
        long add(CounterKey key, int count, long unused, long highest);

        /** Creates the counter if need be, and never lowers it. */
        void raise(CounterKey key, long number);

        /** Gives a thread that has no transaction one for this work. */
        void inOwnTransaction(Runnable work);

        /** Marks the transaction for rollback. */
        void forbidCommit();

        /** Takes no lock, and needs no transaction. */
        long last(CounterKey key);
    }

    /**
     * Locks one counter, and commits what the function makes of it. One that has no row is left so.
     *
     * @param generation the record must have this generation, and no mark
     * @return empty if nothing was done, because the record is not as expected
     */
    Optional<CounterChange> change(CounterKey key, long generation, LongUnaryOperator change);

    /** {@link SeriesStore#change} within a transaction that is open. */
    interface Change {
        Optional<CounterChange> of(CounterKey key, long generation, LongUnaryOperator change);
    }

    /** Reads a scope's row of formats, and commits what the work then changes, in one transaction. */
    <T> T inFormat(CounterKey scope, BiFunction<FormatRow, Change, T> work);

    /** Creates the counter if need be, and never lowers it. */
    void raise(CounterKey key, long number);

    /**
     * As {@link ScopeRecovery#skipEverywhere}.
     *
     * @param marker the one row of the tag that is no counter
     * @param scopeFormats whether a scope's own format decides what its counters have left
     */
    boolean skipEverywhere(
            TagRecord expected, TagRecord next, CounterKey marker, long most, Capacity capacity, boolean scopeFormats);

    /** Takes no lock, so a copy that lags may answer. */
    long last(CounterKey key);

    /** The counters of this key's scope, from its period on, once the transactions that have changed them have ended. */
    SortedMap<LocalDate, Long> from(CounterKey key);

    /** Throws if a tag without a record can't begin here. */
    void inspect(String tag);

    /** Throws if the store could take two scopes of this tag for one. */
    void requireExactScopes(String tag, boolean scopeFormats);

    /** Refuses a table of formats that it can't work on. Does no I/O. */
    void requireFormatTable(String neededBy);

    /** The name of the table that holds the scopes' formats. */
    String formatTable();

    /** Throws if the application has no transactions to join. Does no I/O. */
    CallersRows callersRows(String tag);

    /** The commands that raise a counter to N and clear its tag's mark. Does no I/O. */
    String resumeSteps(CounterKey key);

    /** The commands that put a lost marker row back and clear its tag's mark. Does no I/O. */
    String restoreSteps(CounterKey marker);

    /** The name of the table that holds the counters. */
    String table();
}
