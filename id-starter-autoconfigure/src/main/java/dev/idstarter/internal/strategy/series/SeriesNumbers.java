package dev.idstarter.internal.strategy.series;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.IdPrinter;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a series gets its numbers and its scopes' formats. Callers' threads call it. */
public interface SeriesNumbers extends ScopeRows {

    /**
     * One counter, and how its numbers are printed.
     *
     * @param former gives a printer for each other format in which this counter may have IDs
     */
    record Counter(CounterKey key, IdPrinter printer, Supplier<List<IdPrinter>> former) {

        public IdFormat format() {
            return printer.format();
        }
    }

    /** Takes {@code count} numbers in a row, and returns the first. */
    long take(Counter counter, int count);

    /**
     * Reads a scope's format and takes numbers in it as one step, where that is quicker than the two.
     *
     * @param date null for today
     * @param ready the counter for the scope's row; null if its format needs the caller's attention first
     * @return null if nothing was taken, and the caller has to take the two steps
     */
    default @Nullable Run takeInFormat(
            CounterKey scope, @Nullable LocalDate date, Function<FormatRow, @Nullable Counter> ready, int count) {
        return null;
    }

    /** The number after which the next one comes. */
    long last(Counter counter);

    void raise(CounterKey key, long number);

    /** Raises a counter to the application's number, or to where it would have begun if that is higher. */
    default void continueAfter(Counter counter, long number) {
        raise(counter.key(), number);
    }

    /** Whether no caller waits for a store thread. */
    default boolean isIdle() {
        return true;
    }
}
