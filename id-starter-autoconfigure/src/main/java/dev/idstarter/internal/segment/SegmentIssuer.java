package dev.idstarter.internal.segment;

import dev.idstarter.internal.engine.Issuer;
import dev.idstarter.internal.engine.Run;
import dev.idstarter.internal.engine.StoreClock;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.format.Stamp;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A segment tag's generator. The hot path is one increment of the window, after one clock read if IDs have a date. */
class SegmentIssuer extends Issuer {

    final SegmentBuffer buffer;
    final Shelf shelf;
    /** Whether {@code nextLong} is the number itself. */
    final boolean bare;

    private final TagContext tag;
    private final StoreClock clock;
    private final boolean dated;
    private final boolean prefill;
    private final Runnable register;

    /**
     * Reserves nothing until {@link #warmUp}.
     *
     * @param register enters the tag into the rounds of ticks and checks
     */
    SegmentIssuer(TagContext tag, SegmentBuffer buffer, boolean prefill, Runnable register) {
        super(tag);
        this.tag = tag;
        this.buffer = buffer;
        this.shelf = buffer.shelf;
        this.clock = tag.link().clock();
        this.dated = !tag.format().pattern().isEmpty();
        this.bare = !dated && !tag.format().luhn();
        this.prefill = prefill;
        this.register = register;
    }

    @Override
    public long nextLong() {
        Window window = shelf.window;
        if (bare) {
            long index = window.advance(1);
            if (index < window.count) {
                return window.first + index;
            }
        } else {
            requireLong();
            long index = isToday(window.day) ? window.advance(1) : Long.MAX_VALUE;
            if (index < window.count) {
                return window.day.stamp.toLong(window.first + index);
            }
        }
        return super.nextLong();
    }

    @Override
    public String nextString() {
        Window window = shelf.window;
        Stamp stamp = window.day.stamp;
        long index = isToday(window.day) ? window.advance(1) : Long.MAX_VALUE;
        return index < window.count ? stamp.toText(window.first + index) : super.nextString();
    }

    final boolean isToday(Day day) {
        return !dated || clock.isBefore(day.until);
    }

    @Override
    protected List<Run> take(int count) {
        return buffer.take(count);
    }

    /** A store that fails now does not fail start-up: the fetch is retried in the background. */
    @Override
    public final void warmUp() {
        CountDownLatch firstReply = buffer.start();
        register.run();
        try {
            firstReply.await(prefill ? tag.link().timeout().toNanos() : 0, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    protected final Stock stock() {
        return buffer.stock();
    }

    @Override
    protected final Strategy strategy() {
        return Strategy.SEGMENT;
    }
}
