package dev.idstarter.internal.engine.tag;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.Reservations;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.engine.store.StoreLane;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;

/** What the engine gives a strategy to build one open tag's generator from. */
public record TagContext(IdFormat format, TagClock clock, Capacity capacity, Gate gate, StoreLane lane) {

    public static TagContext of(TagSettings settings, IdFormat format, StoreExecutor executor, Ceiling ceiling) {
        return new TagContext(
                format,
                TagClock.of(settings, executor),
                new Capacity(format, settings.start(), ceiling, executor.notices()),
                new Gate(),
                new StoreLane("tag " + quote(settings.tag()), executor));
    }

    public String name() {
        return format.tag();
    }

    public StoreExecutor executor() {
        return lane.executor();
    }

    public Reservations reservations() {
        return lane.reservations();
    }

    /** The counter of a period, for a tag without a scope. */
    public CounterKey key(LocalDate period) {
        return new CounterKey(name(), format.reset(), period);
    }
}
