package dev.idstarter.internal.engine.tag;

import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.StoreClock;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.format.Reset;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** The days and periods of one tag, in its zone and within its store's clock limit. */
public record TagClock(StoreClock store, ZoneId zone, Reset reset) {

    public static TagClock of(TagSettings settings, StoreExecutor executor) {
        return new TagClock(executor.clock(), settings.zone(), settings.reset());
    }

    public LocalDate dayAt(long millis) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone);
    }

    public LocalDate today() {
        return dayAt(store.millis());
    }

    public LocalDate period() {
        return reset.periodOf(today());
    }

    public long startOf(LocalDate day) {
        return day.atStartOfDay(zone).toInstant().toEpochMilli();
    }

    public long endOf(LocalDate period) {
        return startOf(reset.after(period));
    }
}
