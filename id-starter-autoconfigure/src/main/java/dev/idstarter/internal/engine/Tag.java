package dev.idstarter.internal.engine;

import dev.idstarter.internal.engine.Capacity.Ceiling;
import dev.idstarter.internal.format.IdFormat;

/** What the engine gives a strategy to build one open tag's generator from. */
public record Tag(
        IdFormat format, TagClock clock, Capacity capacity, Gate gate, Reservations reservations, Callers callers) {

    public static Tag of(TagSettings settings, IdFormat format, StoreLink link, Ceiling ceiling) {
        Reservations reservations = new Reservations(settings.tag(), link);
        return new Tag(
                format,
                settings.clock(link),
                new Capacity(format, settings.start(), ceiling, link.notices()),
                new Gate(),
                reservations,
                new Callers(settings.tag(), link, reservations));
    }

    public String name() {
        return format.tag();
    }
}
