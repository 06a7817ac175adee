package dev.idstarter.internal.actuate;

import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.store.Reservations.Timing;
import dev.idstarter.internal.engine.tag.OpenTags;
import dev.idstarter.internal.engine.tag.TagStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Each tag's meters. They read a snapshot when they are scraped, so they cost a call for an ID nothing. */
public final class TagMeters implements MeterBinder {

    private final OpenTags tags;

    public TagMeters(OpenTags tags) {
        this.tags = tags;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        tags.watch(tag -> bind(tag, registry));
    }

    private static void bind(Supplier<TagStatus> tag, MeterRegistry registry) {
        TagStatus first = tag.get();
        Tags labels = Tags.of("tag", first.tag(), "strategy", first.strategy());
        FunctionCounter.builder(
                        "id.starter.issued", tag, it -> (double) it.get().issued())
                .description("IDs that this process has issued")
                .tags(labels)
                .register(registry);
        FunctionCounter.builder("id.starter.waits", tag, it -> (double) it.get().waits())
                .description("Calls that had to wait for the store")
                .tags(labels)
                .register(registry);
        Gauge.builder("id.starter.buffered", tag, it -> (double) it.get().buffered())
                .description("Numbers held in memory")
                .tags(labels)
                .register(registry);
        Gauge.builder("id.starter.headroom", tag, it -> headroom(it.get()))
                .description("Time until the numbers in memory run out, at the recent rate")
                .baseUnit("seconds")
                .tags(labels)
                .register(registry);
        Gauge.builder("id.starter.capacity.used", tag, it -> it.get().capacityUsed())
                .description("Share of the period's numbers that the store has given out, 0 to 1")
                .tags(labels)
                .register(registry);
        for (TagStatus.State state : TagStatus.State.values()) {
            Gauge.builder("id.starter.state", tag, it -> it.get().state() == state ? 1 : 0)
                    .description("1 for the state that the tag is in, and 0 for the others")
                    .tags(labels.and("state", Text.value(state)))
                    .register(registry);
        }
        bindReservations(tag, TagStatus::succeeded, labels.and("outcome", "success"), registry);
        bindReservations(tag, TagStatus::failed, labels.and("outcome", "failure"), registry);
    }

    private static void bindReservations(
            Supplier<TagStatus> tag, Function<TagStatus, Timing> outcome, Tags labels, MeterRegistry registry) {
        FunctionTimer.builder(
                        "id.starter.reservations",
                        tag,
                        it -> outcome.apply(it.get()).count(),
                        it -> (double) outcome.apply(it.get()).nanos(),
                        TimeUnit.NANOSECONDS)
                .description("Reservations in the store")
                .tags(labels)
                .register(registry);
    }

    /** Infinite for an idle tag that holds numbers. */
    private static double headroom(TagStatus status) {
        return status.buffered() == 0 ? 0 : (double) status.buffered() / status.rate();
    }
}
