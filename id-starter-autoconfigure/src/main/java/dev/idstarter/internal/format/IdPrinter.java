package dev.idstarter.internal.format;

import java.time.LocalDate;

/**
 * Turns numbers into the IDs of one day and scope, with all but the number rendered once. Numbers run from 1 to the format's
 * highest. Any number of threads may share one.
 */
public abstract sealed class IdPrinter permits ShortFormStamp, TemplateStamp {

    private final LocalDate day;

    IdPrinter(LocalDate day) {
        this.day = day;
    }

    public final LocalDate day() {
        return day;
    }

    /** An equal stamp for a thread whose numbers lie apart from the others', so that they don't evict what each has cached. */
    public abstract IdPrinter copy();

    /** Only for a format that can be a {@code long}. */
    public abstract long toLong(long number);

    public abstract String toText(long number);
}
