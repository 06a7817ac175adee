package dev.idstarter.internal.segment;

import dev.idstarter.internal.engine.TagClock;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Stamp;
import java.time.LocalDate;

/**
 * The date that a tag's IDs carry, up to the instant {@code until}. A buffer also makes a new one when it drops what it
 * holds, so a thread's block is valid exactly as long as its day is the buffer's.
 */
final class Day {

    final LocalDate date;
    final Stamp stamp;
    final long until;

    Day(IdFormat format, TagClock clock, LocalDate date) {
        this.date = date;
        this.stamp = format.stamp(date);
        this.until = format.hasDate() ? clock.startOf(date.plusDays(1)) : Long.MAX_VALUE;
    }
}
