package dev.idstarter.internal.engine;

import dev.idstarter.internal.engine.Capacity.Ceiling;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;

/** The parts that one open tag's classes share. */
public record TagContext(
        TagSettings settings, IdFormat format, StoreLink link, TagMonitor monitor, Gate gate, Capacity capacity) {

    public static TagContext of(TagSettings settings, IdFormat format, StoreLink link, Ceiling ceiling) {
        TagMonitor monitor = new TagMonitor(settings.tag(), link);
        return new TagContext(
                settings, format, link, monitor, new Gate(monitor), new Capacity(format, settings.start(), ceiling));
    }

    public String tag() {
        return settings.tag();
    }

    public boolean isTroubled() {
        return gate.pass().isShut() || monitor.isTroubled() || link.clock().isLimiting();
    }

    public LocalDate today() {
        return settings.dayAt(link.clock().millis());
    }
}
