package dev.idstarter.internal.engine;

import java.time.LocalDate;

/** A stop mark: the highest number that any node has reported for the period whose counter was lost or set back. */
public record Mark(LocalDate period, long number) {

    /** By period first, since the steps to resume mend the period that the mark names. */
    Mark orHigher(Mark other) {
        int byPeriod = other.period.compareTo(period);
        return byPeriod > 0 || (byPeriod == 0 && other.number > number) ? other : this;
    }
}
