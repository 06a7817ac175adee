package dev.idstarter;

import java.time.LocalDate;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A tag with {@code strategy: series}: dense numbers, counted apart for each scope and period. A view is immutable, and any
 * number of threads may share it.
 *
 * <p>With {@code gapless: true} a number is part of the caller's transaction, and a rollback gives it back. Every method
 * that changes the counter then needs a writable transaction on the primary {@code DataSource}. A lock timeout or a deadlock
 * marks that for rollback and throws Spring's {@code ConcurrencyFailureException}.
 */
public interface IdSeries extends IdGenerator {

    /**
     * The series of one scope.
     *
     * @param scope one value for each name in the tag's {@code scope}, in that order
     * @throws IllegalArgumentException naming the scope's parts, if a value is missing or unusable
     */
    IdSeries in(String... scope);

    /**
     * The series for documents of that date, past or future. Without it, the date is today.
     *
     * @throws IllegalArgumentException for null. A date that the format can't print is refused when it is used
     */
    IdSeries on(LocalDate date);

    /** The next ID, without using it or locking anything. Another caller may take it first. */
    String peek();

    /**
     * Raises the counter of this scope and period, so that the next number lies above this one. It never lowers it.
     *
     * @throws IllegalArgumentException if the number is negative or wider than the format
     */
    void continueAfter(long number);

    /** The last number of this scope and period; empty if it has none. It needs no transaction. */
    default OptionalLong last() {
        throw unsupported("last");
    }

    /**
     * Holds the IDs of this scope and period against its counter, in every format that the scope has had. It reads the
     * counter first, and then the IDs once, in any order.
     *
     * @throws IllegalArgumentException if an ID is null
     */
    default SeriesAudit audit(Iterable<String> ids) {
        throw unsupported("audit");
    }

    /**
     * One page of the counters of this scope, or of all scopes if the view has none, by scope and then by period.
     *
     * @param after {@link SeriesPage#next} of the page before; null for the first page
     * @param size 1 to 1,000
     */
    default SeriesPage counters(@Nullable String after, int size) {
        throw unsupported("counters");
    }

    /**
     * Numbers this scope in that format from now on, on every node. The tag needs {@code scope-formats: true}. The numbers
     * go on if the periods stay the same. On a gapless tag the change is part of the caller's transaction.
     *
     * @throws IllegalArgumentException if the format is unusable, or could repeat an ID of this scope. Nothing is changed,
     *     and the message is written for the person who chose the format
     */
    default void useFormat(SeriesFormat format) {
        throw unsupported("useFormat");
    }

    /**
     * The next ID if this scope had that format. It saves nothing, and needs no transaction.
     *
     * @throws IllegalArgumentException as {@link #useFormat} does
     */
    default String preview(SeriesFormat format) {
        throw unsupported("preview");
    }

    /** The format that this scope has chosen, or else the tag's own. */
    default SeriesFormat currentFormat() {
        throw unsupported("currentFormat");
    }

    private UnsupportedOperationException unsupported(String method) {
        return new UnsupportedOperationException(getClass().getName() + " does not implement " + method + ".");
    }
}
