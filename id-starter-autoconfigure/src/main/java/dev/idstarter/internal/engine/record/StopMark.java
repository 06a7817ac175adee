package dev.idstarter.internal.engine.record;

import java.time.LocalDate;

/**
 * A stop mark: the highest number that any node has reported for the period whose counter was lost or set back.
 *
 * @param scope as in {@link CounterKey}
 */
public record StopMark(LocalDate period, long number, String scope) {

    public StopMark(LocalDate period, long number) {
        this(period, number, "");
    }

    /** The higher of two marks of one scope. The period counts first, since a resume mends the period that the mark names. */
    public StopMark orHigher(StopMark other) {
        int byPeriod = other.period.compareTo(period);
        boolean higher = byPeriod > 0 || (byPeriod == 0 && other.number > number);
        return higher && other.scope.equals(scope) ? other : this;
    }
}
