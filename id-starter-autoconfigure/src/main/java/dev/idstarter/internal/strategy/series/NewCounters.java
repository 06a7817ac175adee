package dev.idstarter.internal.strategy.series;

import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.strategy.series.SeriesNumbers.Counter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a series' counter begins when its row is created: above the application's rows of that scope and period, and above
 * what a restore may have lost. It is asked on the caller's thread, whose connection leads to the caller's own tenant and
 * sees what its transaction has imported.
 */
record NewCounters(Guard<?> guard, boolean gapless, boolean scopeFormats) {

    /** False if every new counter begins at {@code start}, so that nobody needs to ask. */
    boolean mayBeginHigher() {
        return !guard.rows().isEmpty() || restoredOn() != null;
    }

    /** The number after which the counter goes on. A scope may go back to a former format, so its rows count too. */
    long lastBefore(Counter counter) {
        return lastBefore(counter, OptionalLong.empty());
    }

    /**
     * What {@code continueAfter} raises a counter to. One that has given out nothing is not checked after that call, and
     * must not begin lower than it would have without it.
     *
     * @param stored reads the counter
     */
    long continuedAfter(Counter counter, long number, LongSupplier stored) {
        return mayBeginHigher() && stored.getAsLong() <= guard.tag().capacity().unused()
                ? Math.max(number, lastBefore(counter, OptionalLong.of(number)))
                : number;
    }

    private long lastBefore(Counter counter, OptionalLong vouched) {
        TagContext tag = guard.tag();
        Capacity capacity = tag.capacity().in(counter.format());
        long last = guard.rows().isEmpty()
                ? capacity.unused()
                : guard.rows()
                        .lastInNew(
                                Stream.concat(Stream.of(counter.printer()), counter.former().get().stream())
                                        .toList(),
                                capacity.unused(),
                                vouched,
                                capacity.ceiling().highest(),
                                tag.executor().timeout());
        LocalDate restored = restoredOn();
        return restored == null || counter.key().period().isAfter(restored)
                ? last
                : Capacity.afterRestore(last, capacity.highest());
    }

    /** The last day that may have had numbers before the latest restore. A scope's zone may be ahead of the tag's. */
    private @Nullable LocalDate restoredOn() {
        String note = guard.known().notes().get(TagRecord.RESTORED_ON);
        if (note == null || gapless) {
            return null;
        }
        LocalDate day = LocalDate.parse(note);
        return scopeFormats
                ? LocalDate.ofInstant(
                        Instant.ofEpochMilli(guard.tag().clock().startOf(day.plusDays(1)) - 1), ZoneOffset.MAX)
                : day;
    }
}
