package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.IdPrinter;
import java.time.LocalDate;

/**
 * The date that a tag's IDs carry, up to the instant {@code until}. A buffer also makes a new one when it drops what it
 * holds, so a thread's block is valid exactly as long as its day is the buffer's.
 */
final class IssueDay {

    final LocalDate date;
    final IdPrinter printer;
    final long until;

    IssueDay(IdFormat format, TagClock clock, LocalDate date) {
        this.date = date;
        this.printer = format.printer(date);
        this.until = format.hasDate() ? clock.startOf(date.plusDays(1)) : Long.MAX_VALUE;
    }
}
