package dev.idstarter;

import java.time.LocalDate;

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
}
