package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.strategy.segment.HeldRanges.Range;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The numbers that one process holds of a tag, and the day under which it issues them.
 *
 * <p>Invariant: a number is in one place at a time: a holding (the {@link HeldRanges} of a period), the window, or a caller's hands. Only the holder of the
 * buffer's lock moves numbers, and it closes the window before it takes any from the holding, so numbers leave in rising
 * order. The day only moves forward, and always lies in the period of {@code current}, from which every window is cut.
 * Callers read {@code window} and {@code day} without the lock.
 */
final class HeldNumbers {

    volatile Window window;
    volatile IssueDay day;

    private final IdFormat format;
    private final TagClock clock;
    private HeldRanges current;
    private @Nullable HeldRanges next;
    private long issued;
    private long issuedBeforePeriod;

    HeldNumbers(IdFormat format, TagClock clock) {
        this.format = format;
        this.clock = clock;
        this.day = new IssueDay(format, clock, clock.today());
        this.current = new HeldRanges(format.reset().periodOf(day.date));
        this.window = new Window(day, 0, 0);
    }

    HeldRanges current() {
        return current;
    }

    /** The holding for the coming period; null until {@link #prepareNext}. */
    @Nullable
    HeldRanges next() {
        return next;
    }

    HeldRanges prepareNext() {
        if (next == null) {
            next = new HeldRanges(format.reset().after(current.period));
            next.wanted = true;
        }
        return next;
    }

    long issued() {
        return issued + window.used();
    }

    boolean hasIssuedThisPeriod() {
        return issued() > issuedBeforePeriod;
    }

    /** The unissued numbers of the current period. */
    long held() {
        return current.count() + window.count - window.used();
    }

    /** Goes on to a later day, and drops the old period's numbers if it lies in a new one. */
    void moveTo(LocalDate date) {
        if (!date.isAfter(day.date)) {
            return;
        }
        day = new IssueDay(format, clock, date);
        closeWindow();
        LocalDate period = format.reset().periodOf(date);
        if (!period.equals(current.period)) {
            current = next != null && next.period.equals(period) ? next : new HeldRanges(period);
            next = null;
            issuedBeforePeriod = issued;
        }
    }

    void dropAll() {
        day = new IssueDay(format, clock, day.date);
        closeWindow();
        current.clear();
        if (next != null) {
            next.clear();
        }
    }

    /** Takes exactly {@code count} numbers; null if fewer are held. It may leave the window closed. */
    @Nullable
    List<Run> take(int count) {
        Window open = window;
        long index = open.takeAll(count);
        if (index >= 0) {
            return List.of(new Run(open.day.printer, open.first + index, 1, count));
        }
        if (open.count > 0) {
            closeWindow();
        }
        if (current.count() < count) {
            return null;
        }
        List<Run> runs = new ArrayList<>(1);
        for (long missing = count; missing > 0; ) {
            Range range = current.remove(missing);
            runs.add(new Run(day.printer, range.first(), 1, (int) range.count()));
            missing -= range.count();
        }
        issued += count;
        return runs;
    }

    /** Moves the window's unissued numbers back to the holding. */
    void closeWindow() {
        Window closing = window;
        long used = closing.close();
        issued += used;
        current.putBack(new Range(closing.first + used, closing.count - used));
        window = new Window(day, 0, 0);
    }

    /** Lets callers take up to {@code most} numbers without the lock, unless a window is open already. */
    void openWindow(long most) {
        if (window.count == 0) {
            Range range = current.remove(most);
            if (range.count() > 0) {
                window = new Window(day, range.first(), range.count());
            }
        }
    }
}
