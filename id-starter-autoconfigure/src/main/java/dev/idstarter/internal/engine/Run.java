package dev.idstarter.internal.engine;

import dev.idstarter.internal.format.Stamp;

/** Committed numbers {@code first, first + stride, ...} together with the date of the period that they came from. */
public record Run(Stamp stamp, long first, long stride, int count) {

    public long number(int index) {
        return first + index * stride;
    }
}
