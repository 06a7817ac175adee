package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.store.StoreClock;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.Issuer.Figures;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import java.util.List;

/** A segment tag's generator. The hot path is one increment of the window, after one clock read if IDs have a date. */
class SegmentIssuer extends Issuer {

    final SegmentBuffer buffer;
    final HeldNumbers numbers;
    /** Whether {@code nextLong} is the number itself. */
    final boolean bare;

    private final StoreClock clock;
    private final boolean dated;
    private final boolean prefill;

    SegmentIssuer(TagContext tag, SegmentBuffer buffer, boolean prefill) {
        super(tag, SegmentStrategy.NAME);
        this.buffer = buffer;
        this.numbers = buffer.numbers;
        this.clock = tag.clock().store();
        this.dated = tag.format().hasDate();
        this.bare = tag.format().isBareNumber();
        this.prefill = prefill;
    }

    @Override
    public long nextLong() {
        Window window = numbers.window;
        if (bare) {
            long index = window.advance(1);
            if (index < window.count) {
                return window.first + index;
            }
        } else {
            requireLong();
            long index = isToday(window.day) ? window.advance(1) : Long.MAX_VALUE;
            if (index < window.count) {
                return window.day.printer.toLong(window.first + index);
            }
        }
        return super.nextLong();
    }

    @Override
    public String nextString() {
        Window window = numbers.window;
        IdPrinter printer = window.day.printer;
        long index = isToday(window.day) ? window.advance(1) : Long.MAX_VALUE;
        return index < window.count ? printer.toText(window.first + index) : super.nextString();
    }

    final boolean isToday(IssueDay day) {
        return !dated || clock.isBefore(day.until);
    }

    @Override
    protected List<Run> take(int count) {
        return buffer.take(count);
    }

    @Override
    public final void start() {
        buffer.start();
    }

    @Override
    public final void prefill() {
        buffer.prefill();
    }

    /** A store that fails now does not fail start-up: the fetch is retried in the background. */
    @Override
    public final void awaitReady() {
        if (prefill) {
            buffer.awaitFirstReply();
        }
    }

    @Override
    public final void checked(boolean sound) {
        buffer.checked(sound);
    }

    @Override
    protected final Figures figures() {
        return buffer.figures();
    }
}
