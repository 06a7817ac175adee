package dev.idstarter.internal.engine.tag;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.ParsedId;
import dev.idstarter.internal.NotANumberException;
import dev.idstarter.internal.engine.rows.RowSearch;
import dev.idstarter.internal.engine.store.Reservations;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The starter's own generator of a tag: what all strategies do alike once they have numbers. */
public abstract class Issuer implements IdGenerator {

    static final int LARGEST_BATCH = 100_000;

    private final TagContext tag;
    private final String strategy;
    private final @Nullable String whyNotLong;

    /** What only the strategy knows of a tag's status. */
    public record Figures(LocalDate period, long issued, long buffered, double rate, long counter, boolean full) {}

    protected Issuer(TagContext tag, String strategy) {
        this(tag, strategy, tag.format().whyNotLong());
    }

    /** For a tag whose format alone does not say whether its IDs can be longs. */
    protected Issuer(TagContext tag, String strategy, @Nullable String whyNotLong) {
        this.tag = tag;
        this.strategy = strategy;
        this.whyNotLong = whyNotLong;
    }

    /** Takes exactly {@code count} numbers, or throws. */
    protected abstract List<Run> take(int count);

    protected abstract Figures figures();

    /** Begins the work in the background, once all tags are open. */
    public abstract void start();

    /** Begins the first reservation, if the strategy makes one before it is asked. */
    public void prefill() {}

    /** The highest number that may follow this one without a wide gap, beyond which a row is not taken for the tag's. */
    public long reach(long number) {
        return RowSearch.reachWithin(tag.capacity().highest()).applyAsLong(number);
    }

    /**
     * The next few numbers of each counter that stands below the tag's highest, as this node last saw them. Only a tag
     * with shards has any.
     */
    public List<Long> pendingBelowHighest() {
        return List.of();
    }

    /** The number above which this node issues, if its clock decides that and not the tag's highest counter. */
    public OptionalLong clockFloor() {
        return OptionalLong.empty();
    }

    /** Lets this node go on above an ID that lies beyond its {@link #clockFloor}. */
    public void skipPast(long number) {}

    /** A number above all that may have been issued since a backup that has this one. */
    public long afterRestore(long number) {
        return Capacity.afterRestore(number, tag.capacity().highest());
    }

    /** Waits, for a bounded time, for what should be done before the first call. */
    public void awaitReady() {}

    /**
     * The store has answered a regular check. Runs on a store thread.
     *
     * @param sound whether the tag may go on
     */
    public abstract void checked(boolean sound);

    /** Whether the strategy has a trouble of its own that only a check can end. */
    public boolean needsChecks() {
        return false;
    }

    /** Whether a number is part of the caller's transaction, and so of no use to another process. */
    public boolean needsTransaction() {
        return false;
    }

    public final IdFormat format() {
        return tag.format();
    }

    @Override
    public final String tag() {
        return tag.name();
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
        return run.printer().toLong(run.first());
    }

    protected final String takeString() {
        Run run = take(1).get(0);
        return run.printer().toText(run.first());
    }

    @Override
    public long[] nextLongs(int count) {
        requireLong();
        long[] ids = new long[checked(count)];
        Run.inOrder(take(count), (at, printer, number) -> ids[at] = printer.toLong(number));
        return ids;
    }

    @Override
    public List<String> nextStrings(int count) {
        List<String> ids = new ArrayList<>(checked(count));
        Run.inOrder(take(count), (at, printer, number) -> ids.add(printer.toText(number)));
        return ids;
    }

    @Override
    public ParsedId parse(String id) {
        return format().parse(id);
    }

    @Override
    public ParsedId read(String text) {
        return format().read(text);
    }

    protected final void requireLong() {
        if (whyNotLong != null) {
            throw new NotANumberException(whyNotLong);
        }
    }

    protected final int checked(int count) {
        if (count < 1 || count > LARGEST_BATCH) {
            throw new IllegalArgumentException("A batch is 1 to 100,000 IDs, but tag " + quote(tag())
                    + " was asked for a count of " + count + ".");
        }
        return count;
    }

    public final TagStatus status() {
        Figures figures = figures();
        Reservations reservations = tag.reservations();
        State state;
        if (tag.gate().permit().isShut()) {
            state = State.STOPPED;
        } else if (figures.full() && figures.buffered() == 0) {
            state = State.EXHAUSTED;
        } else if (reservations.cause() != null) {
            state = figures.buffered() > 0 ? State.ON_BUFFER : State.UNAVAILABLE;
        } else {
            state = State.ISSUING;
        }
        return new TagStatus(
                tag(),
                strategy,
                tag.executor().store(),
                format().shape(),
                state,
                format().reset() == Reset.NEVER ? null : figures.period(),
                figures.issued(),
                figures.buffered(),
                figures.rate(),
                tag.capacity().shareAt(figures.counter()),
                tag.lane().waits(),
                reservations.succeeded(),
                reservations.failed(),
                reservations.lastError());
    }

    /**
     * Fails the callers that wait, and all later ones. Not named close, which Spring would call for each tag's bean.
     *
     * @return waits, for a bounded time, until the store has back what the tag held. So all tags can close at once
     */
    public Runnable retire() {
        tag.gate()
                .close(
                        () -> new IdGenerationException(
                                "Tag " + quote(tag())
                                        + " issues no more IDs: its application context is closed. Stop the caller before the context closes."));
        return () -> {};
    }

    @Override
    public String toString() {
        return "Tag " + quote(tag()) + ": strategy " + strategy + ", store "
                + tag.executor().store() + ", zone "
                + tag.clock().zone() + ", reset " + format().reset()
                + ", IDs " + format().shape();
    }
}
