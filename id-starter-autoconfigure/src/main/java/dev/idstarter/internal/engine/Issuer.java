package dev.idstarter.internal.engine;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.ParsedId;
import dev.idstarter.internal.NotANumberException;
import dev.idstarter.internal.engine.TagStatus.State;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The starter's own generator of a tag: what both strategies do alike once they have numbers. */
public abstract class Issuer implements IdGenerator {

    private static final int LARGEST_BATCH = 100_000;

    private final TagContext context;
    private final @Nullable String whyNotLong;

    /** What only the engine knows of its status. */
    public record Stock(LocalDate period, long issued, long buffered, double rate, long counter, boolean full) {}

    protected Issuer(TagContext context) {
        this.context = context;
        this.whyNotLong = context.format().whyNotLong();
    }

    /** Takes exactly {@code count} numbers, in rising order, or throws. */
    protected abstract List<Run> take(int count);

    protected abstract Stock stock();

    protected abstract Strategy strategy();

    /** Does what should be done before the first call, once all tags are open. */
    public void warmUp() {}

    public final IdFormat format() {
        return context.format();
    }

    @Override
    public final String tag() {
        return context.settings().tag();
    }

    @Override
    public long nextLong() {
        requireLong();
        return takeLong();
    }

    @Override
    public String nextString() {
        return takeString();
    }

    /** One ID through {@link #take}, past any shortcut of a subclass. */
    protected final long takeLong() {
        Run run = take(1).get(0);
        return run.stamp().toLong(run.first());
    }

    protected final String takeString() {
        Run run = take(1).get(0);
        return run.stamp().toText(run.first());
    }

    @Override
    public final long[] nextLongs(int count) {
        requireLong();
        long[] ids = new long[checked(count)];
        int at = 0;
        for (Run run : take(count)) {
            for (int i = 0; i < run.count(); i++) {
                ids[at++] = run.stamp().toLong(run.number(i));
            }
        }
        return ids;
    }

    @Override
    public final List<String> nextStrings(int count) {
        List<String> ids = new ArrayList<>(checked(count));
        for (Run run : take(count)) {
            for (int i = 0; i < run.count(); i++) {
                ids.add(run.stamp().toText(run.number(i)));
            }
        }
        return ids;
    }

    @Override
    public final ParsedId parse(String id) {
        return format().parse(id);
    }

    protected final void requireLong() {
        if (whyNotLong != null) {
            throw new NotANumberException(whyNotLong);
        }
    }

    private int checked(int count) {
        if (count < 1 || count > LARGEST_BATCH) {
            throw new IllegalArgumentException("A batch is 1 to 100,000 IDs, but tag " + quote(tag())
                    + " was asked for a count of " + count + ".");
        }
        return count;
    }

    public final TagStatus status() {
        Stock stock = stock();
        TagMonitor monitor = context.monitor();
        State state;
        if (context.gate().pass().isShut()) {
            state = State.STOPPED;
        } else if (stock.full() && stock.buffered() == 0) {
            state = State.EXHAUSTED;
        } else if (monitor.isStoreDown()) {
            state = stock.buffered() > 0 ? State.ON_BUFFER : State.UNAVAILABLE;
        } else {
            state = State.ISSUING;
        }
        return new TagStatus(
                tag(),
                value(strategy()),
                context.link().store(),
                format().shape(),
                state,
                format().reset() == Reset.NEVER ? null : stock.period(),
                stock.issued(),
                stock.buffered(),
                stock.rate(),
                context.capacity().shareAt(stock.counter()),
                monitor.waits(),
                monitor.succeeded(),
                monitor.failed(),
                monitor.lastError());
    }

    /** Fails the callers that wait, and all later ones. Not named close, which Spring would call for each tag's bean. */
    public final void retire() {
        context.gate()
                .close(() -> new IdGenerationException(
                        "Tag " + quote(tag()) + " issues no more IDs: its application context is closed."));
    }

    @Override
    public final String toString() {
        return "Tag " + quote(tag()) + ": strategy " + value(strategy()) + ", store "
                + context.link().store() + ", zone " + context.settings().zone() + ", reset "
                + format().reset() + ", IDs " + format().shape();
    }
}
