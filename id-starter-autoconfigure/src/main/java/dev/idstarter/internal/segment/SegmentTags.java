package dev.idstarter.internal.segment;

import dev.idstarter.SegmentSource;
import dev.idstarter.internal.engine.Capacity.Ceiling;
import dev.idstarter.internal.engine.Floor;
import dev.idstarter.internal.engine.Issuer;
import dev.idstarter.internal.engine.Opener;
import dev.idstarter.internal.engine.StoreLink;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.engine.Verifier;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.segment.SegmentStore.Probe;
import dev.idstarter.internal.segment.SegmentStore.Reading;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The segment tags of one store, which share one timer and one round of verification. */
public final class SegmentTags {

    private static final long TICK_MILLIS = 250;

    private final StoreLink link;
    private final List<SegmentBuffer> buffers = new CopyOnWriteArrayList<>();
    private final BiFunction<TagSettings, SegmentSettings, Opener> openers;

    public SegmentTags(StoreLink link, SegmentStore store, Duration verifyInterval) {
        Verifier<Probe, Supplier<Reading>> verifier = new Verifier<>(link, verifyInterval, store, store::read);
        this.link = link;
        this.openers = (settings, segment) -> new SegmentOpener(this, link, store, verifier, settings, segment);
        link.after(TICK_MILLIS, this::tick);
    }

    public SegmentTags(StoreLink link, SegmentSource source) {
        this.link = link;
        this.openers = (settings, segment) -> new Opener() {
            @Override
            public IdFormat survey() {
                return settings.format("", 0);
            }

            @Override
            public Issuer open(@Nullable Floor floor) {
                TagContext tag = TagContext.of(settings, survey(), link, Ceiling.NONE);
                Sizing sizing = Sizing.of(tag, segment, segment.stepOr(null));
                SegmentBuffer buffer = new SegmentBuffer(tag, new CustomCounters(tag, source), sizing, new Seen());
                return issuer(tag, segment, sizing, buffer, () -> {});
            }
        };
        link.after(TICK_MILLIS, this::tick);
    }

    public Opener opener(TagSettings settings, SegmentSettings segment) {
        return openers.apply(settings, segment);
    }

    Issuer issuer(TagContext tag, SegmentSettings segment, Sizing sizing, SegmentBuffer buffer, Runnable verify) {
        Runnable register = () -> {
            buffers.add(buffer);
            verify.run();
        };
        return segment.perThread()
                ? new ThreadOrderedIssuer(tag, buffer, segment.prefill(), register, sizing.largestBlock())
                : new SegmentIssuer(tag, buffer, segment.prefill(), register);
    }

    private void tick() {
        link.after(TICK_MILLIS, this::tick);
        buffers.forEach(SegmentBuffer::tick);
    }
}
