package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.engine.store.StoreClock;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.Issuer.Figures;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** A snowflake tag's generator. The hot path is one clock read and one increment. */
final class SnowflakeIssuer extends Issuer {

    private final WorkerClaimKeeper keeper;
    private final BitLayout layout;
    private final WorkerRange range;
    private final IdPrinter printer;
    private final Duration timeout;
    private final SnowflakeCounters counters;

    SnowflakeIssuer(TagContext tag, SnowflakeCounters counters, WorkerClaimKeeper keeper) {
        super(tag, SnowflakeStrategy.NAME);
        this.keeper = keeper;
        this.counters = counters;
        this.layout = counters.layout;
        this.range = counters.range;
        this.printer = tag.format().printer(LocalDate.EPOCH);
        this.timeout = tag.executor().timeout();
    }

    @Override
    public long nextLong() {
        long id = keeper.ticks.next(1);
        return id != Ticks.NONE ? id : keeper.next(1, System.nanoTime());
    }

    @Override
    public String nextString() {
        return Long.toString(nextLong());
    }

    @Override
    protected List<Run> take(int count) {
        if (count / layout.perTick() > timeout.toMillis()) {
            throw new IllegalArgumentException("Tag " + quote(tag()) + " makes " + grouped(layout.perTick())
                    + " IDs a millisecond, so a batch of " + grouped(count)
                    + " would take longer than id-starter.timeout. Ask for less at once.");
        }
        long began = System.nanoTime();
        List<Run> runs = new ArrayList<>();
        int left = count;
        while (left > 0) {
            long first = keeper.next(left, began);
            int taken = Math.min(left, layout.leftFrom(first));
            runs.add(new Run(printer, first, 1, taken));
            left -= taken;
        }
        return runs;
    }

    @Override
    public ParsedId parse(String id) {
        return timed(super.parse(id));
    }

    @Override
    public ParsedId read(String text) {
        return timed(super.read(text));
    }

    private ParsedId timed(ParsedId id) {
        if (id.number() > layout.highest()) {
            throw new IllegalArgumentException(quote(id.id()) + " is not an ID of tag " + quote(tag())
                    + ": it has more than " + (BitLayout.TIME_BITS + layout.timeShift()) + " bits.");
        }
        return new ParsedId(id.number(), Instant.ofEpochMilli(layout.tickOf(id.number())));
    }

    @Override
    public void start() {
        keeper.start();
    }

    /** Time passes while no node runs, so no gap counts until a row lies implausibly far in the future. */
    @Override
    public long reach(long number) {
        return Math.max(number, layout.highestAt(counters.latestPlausibleTick()));
    }

    @Override
    public OptionalLong clockFloor() {
        return OptionalLong.of(layout.highestAt(counters.clock.millis() - 1));
    }

    @Override
    public void skipPast(long number) {
        keeper.skipPast(layout.tickOf(number));
    }

    @Override
    public long afterRestore(long number) {
        StoreClock clock = counters.clock;
        long now = clock.storeMillis();
        return layout.highestAt(Math.max(Math.max(now, clock.millis()), layout.tickOf(number)) + clock.limit() - now);
    }

    @Override
    public void awaitReady() {
        keeper.awaitReady();
    }

    @Override
    public void checked(boolean sound) {
        keeper.checked();
    }

    @Override
    protected Figures figures() {
        return keeper.figures();
    }

    @Override
    public Runnable retire() {
        return keeper.retire(() -> super.retire().run());
    }

    @Override
    public String toString() {
        return super.toString() + ", workers " + range + ", " + grouped(layout.perTick())
                + " IDs a millisecond each, until the year "
                + Instant.ofEpochMilli(layout.lastTick()).atZone(ZoneOffset.UTC).getYear();
    }
}
