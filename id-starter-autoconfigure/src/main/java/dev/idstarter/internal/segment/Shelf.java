package dev.idstarter.internal.segment;

import dev.idstarter.internal.engine.Run;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.segment.Holding.Range;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The numbers that one process holds of a tag, and the day under which it issues them.
 *
 * <p>Invariant: a number is in one place at a time: a holding, the window, or a caller's hands. Only the holder of the
 * buffer's lock moves numbers, and it closes the window before it takes any from the holding, so numbers leave in rising
 * order. The day only moves forward, and always lies in the period of {@code current}, from which every window is cut.
 * Callers read {@code window} and {@code day} without the lock.
 */
final class Shelf {

    volatile Window window;
    volatile Day day;

    private final TagContext tag;
    private Holding current;
    private @Nullable Holding next;
    private long issued;
    private long issuedBeforePeriod;

    Shelf(TagContext tag) {
        this.tag = tag;
        this.day = new Day(tag, tag.today());
        this.current = new Holding(tag.format().reset().periodOf(day.date));
        this.window = new Window(day, 0, 0);
    }

    Holding current() {
        return current;
    }

    /** The holding for the coming period; null until {@link #prepareNext}. */
    @Nullable
    Holding next() {
        return next;
    }

    Holding prepareNext() {
        if (next == null) {
            next = new Holding(tag.format().reset().after(current.period));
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
        day = new Day(tag, date);
        closeWindow();
        LocalDate period = tag.format().reset().periodOf(date);
        if (!period.equals(current.period)) {
            current = next != null && next.period.equals(period) ? next : new Holding(period);
            next = null;
            issuedBeforePeriod = issued;
        }
    }

    void dropAll() {
        day = new Day(tag, day.date);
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
            return List.of(new Run(open.day.stamp, open.first + index, 1, count));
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
            runs.add(new Run(day.stamp, range.first(), 1, (int) range.count()));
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
