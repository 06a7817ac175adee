package dev.idstarter.internal.engine.tag;

import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Callers;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.Reservations;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.format.IdFormat;

/** What the engine gives a strategy to build one open tag's generator from. */
public record TagContext(
        IdFormat format, TagClock clock, Capacity capacity, Gate gate, Reservations reservations, Callers callers) {

    public static TagContext of(TagSettings settings, IdFormat format, StoreExecutor executor, Ceiling ceiling) {
        Reservations reservations = new Reservations(settings.tag(), executor);
        return new TagContext(
                format,
                settings.clock(executor),
                new Capacity(format, settings.start(), ceiling, executor.notices()),
                new Gate(),
                reservations,
                new Callers(settings.tag(), executor, reservations));
    }

    public String name() {
        return format.tag();
    }
}
