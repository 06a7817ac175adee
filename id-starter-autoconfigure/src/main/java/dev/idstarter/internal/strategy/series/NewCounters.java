package dev.idstarter.internal.strategy.series;

import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Where a series' counter begins when its row is created: above the application's rows of that scope and period, and above
 * what a restore may have lost. It is asked on the caller's thread, whose connection leads to the caller's own tenant and
 * sees what its transaction has imported.
 */
record NewCounters(Guard<?> guard, boolean gapless) {

    /** False if every new counter begins at {@code start}, so that nobody needs to ask. */
    boolean mayBeginHigher() {
        return !guard.rows().isEmpty() || restoredOn() != null;
    }

    /** The number after which the printer's scope and period go on. */
    long lastBefore(IdPrinter printer) {
        TagContext tag = guard.tag();
        long highest =
                Math.min(printer.format().maxNumber(), tag.capacity().ceiling().highest());
        long last = guard.rows()
                .lastInNew(
                        printer,
                        tag.capacity().unused(),
                        highest,
                        tag.executor().timeout());
        LocalDate restored = restoredOn();
        return restored == null
                        || printer.format().reset().periodOf(printer.day()).isAfter(restored)
                ? last
                : Capacity.afterRestore(last, highest);
    }

    private @Nullable LocalDate restoredOn() {
        String day = guard.known().notes().get(TagRecord.RESTORED_ON);
        return day == null || gapless ? null : LocalDate.parse(day);
    }
}
