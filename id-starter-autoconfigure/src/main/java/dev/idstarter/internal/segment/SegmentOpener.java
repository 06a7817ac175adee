package dev.idstarter.internal.segment;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Floor;
import dev.idstarter.internal.engine.Issuer;
import dev.idstarter.internal.engine.Opener;
import dev.idstarter.internal.engine.StopGuard;
import dev.idstarter.internal.engine.StoreLink;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagRecord.Shape;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.engine.Verifier;
import dev.idstarter.internal.engine.Verifier.Check;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.segment.SegmentStore.Counter;
import dev.idstarter.internal.segment.SegmentStore.Probe;
import dev.idstarter.internal.segment.SegmentStore.Reading;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates, adopts or rejoins a segment tag in a store with a state record. */
record SegmentOpener(
        SegmentTags tags,
        StoreLink link,
        SegmentStore store,
        Verifier<Probe, Supplier<Reading>> verifier,
        TagSettings settings,
        SegmentSettings segment)
        implements Opener {

    @Override
    public IdFormat survey() {
        return format(admitted(read(today()).record()));
    }

    @Override
    public Issuer open(@Nullable Floor floor) {
        // A floor in the next period hides the highest ID of this one, so no counter may begin for this one.
        LocalDate today = today();
        LocalDate floorPeriod = floor == null ? today : settings.reset().periodOf(floor.day());
        LocalDate period = floorPeriod.isAfter(today) ? floorPeriod : today;
        TagRecord record = enter(period);
        if (floor != null && record.mark() == null) {
            store.raise(settings.tag(), settings.reset().suffix(floorPeriod), floor.number());
        }
        Reading reading = read(period);
        int step = stepIn(reading, period);
        TagContext tag = TagContext.of(settings, format(record), link, store.ceiling(false));
        Seen seen = new Seen();
        StopGuard guard = new StopGuard(tag.gate(), store, record, shape(), settings.reset(), seen::in);
        StoredCounters counters = new StoredCounters(tag, store, guard, seen, step);
        Sizing sizing = Sizing.of(tag, segment, step);
        SegmentBuffer buffer = new SegmentBuffer(tag, counters, sizing, seen);
        Verifier.Subject<Probe, Supplier<Reading>> subject = new Verifier.Subject<>() {
            @Override
            public boolean isTroubled() {
                return tag.isTroubled();
            }

            @Override
            public Check<Probe, Supplier<Reading>> check() {
                return counters.check(buffer.periods(), () -> {
                    if (!buffer.isFetching()) {
                        tag.monitor().reachable();
                    }
                });
            }
        };
        // The tag may be stopped or lost already. It then starts stopped, and resumes with the other nodes.
        counters.check(List.of(period), () -> {}).judge().accept(() -> reading);
        return tags.issuer(tag, segment, sizing, buffer, () -> verifier.add(subject));
    }

    /** Leaves the store with a record that admits this node and, unless the tag is stopped, has opened the period. */
    private TagRecord enter(LocalDate period) {
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            Reading reading = read(period);
            TagRecord found = reading.record();
            TagRecord next = admitted(found);
            if (next.mark() == null && StoredCounters.isNew(period, next)) {
                Counter fresh = new Counter(settings.start() - 1, stepIn(reading, period));
                String suffix = settings.reset().suffix(period);
                if (store.create(found, next.opening(period), suffix, fresh, settings.description())) {
                    return next.opening(period);
                }
            } else if (next.equals(found) || store.replace(found, next)) {
                return next;
            }
        }
        throw TagRecord.declined(settings.tag());
    }

    private TagRecord admitted(@Nullable TagRecord found) {
        if (found != null) {
            return found.admitting(shape());
        }
        Map<String, Long> counters = store.inspect(settings);
        int suffixLength = settings.reset().suffix(today()).length();
        counters.forEach((suffix, value) -> {
            if (suffix.length() != suffixLength && value > 0) {
                throw new SetupException(
                        "Tag " + quote(settings.tag()) + " has reset " + settings.reset()
                                + ", but the store has its counter " + quote(settings.tag() + suffix)
                                + " of another reset. A new counter would begin again at " + settings.start() + ".",
                        "Set " + property(settings.tag(), "reset") + " to go on with that counter"
                                + (suffix.isEmpty() ? " (never)" : "") + ", or add a new tag with another prefix.");
            }
        });
        if (counters.isEmpty()) {
            settings.requireCreatable(link.store());
        }
        return TagRecord.of(settings.tag(), shape());
    }

    private Shape shape() {
        return Shape.of(Strategy.SEGMENT, settings.format("", 0), 0);
    }

    private IdFormat format(TagRecord record) {
        return settings.format("", 0)
                .withWidths(record.shape().firstDigits(), record.shape().digits());
    }

    private int stepIn(Reading reading, LocalDate period) {
        Counter counter = reading.counters().get(settings.reset().suffix(period));
        return segment.stepOr(counter == null ? null : counter.step());
    }

    private Reading read(LocalDate period) {
        return StoredCounters.read(store, settings.tag(), settings.reset().suffix(period));
    }

    private LocalDate today() {
        return settings.reset().periodOf(settings.dayAt(link.clock().millis()));
    }
}
