package dev.idstarter.internal.engine.guard;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Watch.Baseline;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.rows.ApplicationRows;
import dev.idstarter.internal.engine.store.CounterStore;
import dev.idstarter.internal.engine.store.Notices;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.Refusals;
import dev.idstarter.internal.engine.store.TagMovedException;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.Gate;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks one open tag against its store. It stops the tag when the store has forgotten, tells the other nodes through
 * the stop mark, and lets the tag go on when the mark is cleared. Its methods that ask the store run on a store thread.
 *
 * <p>Invariant: every request to the store takes the gate's {@link Permit} first and presents it with the reply. The
 * permit changes at each stop and resume, so a reply from before one is ignored, in whatever order replies arrive.
 * Nothing stops or resumes on a reading that a replica may have given. A rewind that this node has witnessed keeps the
 * tag stopped here until the mark is in the store, even if the counter is overtaken. A mark only rises, by period and
 * then by number.
 *
 * @param <C> the counters, as the store reads them
 */
public final class Guard<C> {

    private final TagContext tag;
    private final Gate gate;
    private final OpenStore store;
    private final CounterStore<C> counterStore;
    private final Recovery recovery;
    private final RecordedSettings own;
    private final boolean numbersOtherDays;
    private final Notices notices;
    private final Issuer issuer;
    private final Watch<C> watch;
    private final @Nullable ScopeRecovery scopes;
    private final ApplicationRows rows = new ApplicationRows();
    private volatile TagRecord known;

    /** The record that has fenced the tag. It is never {@code known}, so no reservation matches it. */
    private volatile @Nullable TagRecord fence;

    private volatile @Nullable Loss stop;

    /** A loss that this node has witnessed, until its mark is in the store. */
    private @Nullable Loss unwritten;

    Guard(TagContext tag, OpenStore store, Setup<C> setup, Setup.Plan registered, C found, boolean numbersOtherDays) {
        this.numbersOtherDays = numbersOtherDays;
        this.tag = tag;
        this.gate = tag.gate();
        this.store = store;
        this.counterStore = setup.store();
        this.recovery = setup.recovery();
        this.own = registered.own();
        this.known = registered.record();
        this.notices = store.executor().notices();
        Setup.Opened<C> opened = setup.open(this, found);
        this.issuer = opened.issuer();
        this.watch = opened.watch();
        this.scopes = opened.scopes();
    }

    public TagContext tag() {
        return tag;
    }

    public Issuer issuer() {
        return issuer;
    }

    public OpenStore store() {
        return store;
    }

    CounterStore<C> counterStore() {
        return counterStore;
    }

    public Recovery recovery() {
        return recovery;
    }

    /** Null unless the tag is a series. */
    public @Nullable ScopeRecovery scopes() {
        return scopes;
    }

    public ApplicationRows rows() {
        return rows;
    }

    public Watch<C> watch() {
        return watch;
    }

    /** The record as last accepted, with every period that this node knows to have been opened. */
    public TagRecord known() {
        return known;
    }

    /** Why the tag is stopped, and the mark; null unless it is. */
    public @Nullable Loss stop() {
        return stop;
    }

    /** How to resume the tag by hand from this loss, as sentences. */
    public String resumeSteps(Loss loss) {
        return recovery.resumeSteps(known, loss.mark(), Stops.findN(tag.capacity()));
    }

    /** Reserves from one counter. Throws if the tag is stopped, closed or moved. */
    public <R> R reserve(CounterKey key, Step<C, R> step) {
        while (true) {
            R reserved = reserve(gate.permit().requireOpen(), key, step);
            if (reserved != null) {
                return reserved;
            }
        }
    }

    /** The same for a result that is of use only under that permit; null if the tag has been stopped or resumed since. */
    public <R> @Nullable R reserve(Permit permit, CounterKey key, Step<C, R> step) {
        return new ReservationLoop<>(this, permit, key, step).run();
    }

    /** Looks at the counter's column again if that is the limit, since an operator may widen it at any time. */
    public boolean columnHasGrown() {
        return columnHasGrown(tag.format());
    }

    /** The same for the numbers of a scope that has this format. */
    public boolean columnHasGrown(IdFormat format) {
        Capacity capacity = tag.capacity();
        long before = capacity.in(format).highest();
        if (capacity.in(format).isLimitedByColumn()) {
            capacity.update(counterStore.ceiling(true));
        }
        return capacity.in(format).highest() > before;
    }

    /** Throws if the tag has been moved away. */
    public void requireInPlace() {
        TagRecord fenced = fence;
        if (fenced != null) {
            throw new TagMovedException(fenced);
        }
    }

    /** Whether only an answer from the store can bring the tag back to normal. */
    boolean isTroubled() {
        return gate.permit().isShut()
                || tag.reservations().cause() != null
                || tag.lane().timedOutSinceLastReply()
                || tag.clock().store().isLimiting()
                || issuer.needsChecks();
    }

    /** One tag's part in a round of checks. {@code onReading} knows what the tag had seen before the store was asked. */
    record Check<C>(Probe probe, Consumer<Supplier<Reading<C>>> onReading) {}

    Check<C> check() {
        Permit permit = gate.permit();
        Baseline<C> before = watch.baseline(known, null);
        return new Check<>(new Probe(tag.name(), before.keys()), reading -> {
            boolean sound = checkReading(permit, before, reading, !counterStore.mayLag()) != null;
            TagRecord fenced = fence;
            tag.reservations().checked(fenced == null ? null : new TagMovedException(fenced));
            issuer.checked(sound);
        });
    }

    /** Checks the reading of start-up, or a new one if that lacks a counter that the tag has in use. */
    void checkFirst(List<CounterKey> read, Reading<C> reading) {
        Baseline<C> before = watch.baseline(known, null);
        checkReading(
                gate.permit(), before, read.containsAll(before.keys()) ? () -> reading : read(before, false), false);
    }

    /** Checks the tag now. */
    public void verify(boolean onPrimary) {
        verify(gate.permit(), null, onPrimary);
    }

    /**
     * Checks a tag whose mark this node has just cleared. A check that began earlier outdates this one if it ends meanwhile,
     * by its stop and again by its write, and the tag would stay stopped here until the next.
     */
    public void verifyResumed() {
        verify(true);
        for (int outdated = 0; outdated < 2 && stop != null; outdated++) {
            verify(true);
        }
    }

    /**
     * Checks the tag now, and returns the reading if it is current and the tag may go on.
     *
     * @param key as for {@link Watch#baseline}
     */
    public @Nullable Reading<C> verify(Permit permit, @Nullable CounterKey key, boolean onPrimary) {
        Baseline<C> before = watch.baseline(known, key);
        return checkReading(permit, before, read(before, onPrimary), onPrimary);
    }

    private Supplier<Reading<C>> read(Baseline<C> before, boolean onPrimary) {
        return counterStore.read(new Probe(tag.name(), before.keys()), onPrimary);
    }

    private @Nullable Reading<C> checkReading(
            Permit permit, Baseline<C> before, Supplier<Reading<C>> read, boolean onPrimary) {
        try {
            Reading<C> reading = read.get();
            TagRecord found = recordIn(reading);
            Loss loss = lossIn(before, found, reading.counters());
            boolean calm = loss == null
                    && found != null
                    && found.mark() == null
                    && found.generation() == known.generation()
                    && !permit.isShut();
            if (calm || onPrimary) {
                return stopOrAccept(permit, found, loss, () -> watch.accept(reading.counters())) ? reading : null;
            }
        } catch (SetupException fault) {
            if (onPrimary) {
                refuse(permit, fault);
                return null;
            }
        }
        return gate.isCurrent(permit) ? checkReading(permit, before, read(before, true), true) : null;
    }

    /** A store that keeps no records can't lose one, so the known record stands in. */
    private @Nullable TagRecord recordIn(Reading<C> reading) {
        return reading.record() != null || store.keepsRecords() ? reading.record() : known;
    }

    private @Nullable Loss lossIn(Baseline<C> before, @Nullable TagRecord found, C counters) {
        if (found != null && !found.predatesMoveOf(known)) {
            if (!found.requireSameCounting(own).isFenced()) {
                return before.lossIn()
                        .apply(new Reading<>(found.requireSameRows(known), counters))
                        .orElse(null);
            }
            // A gapless series goes on under its former name, where no stop mark reaches it, until its rows are lost.
            if (issuer.needsTransaction()
                    && before.lossIn().apply(new Reading<>(null, counters)).isPresent()) {
                found.requireInPlace();
            }
            return null;
        }
        Optional<Loss> ofCounters = before.lossIn().apply(new Reading<>(null, counters));
        return new Loss(
                ofCounters.map(Loss::mark).orElseGet(() -> watch.lowestStopMark(counters)),
                !watch.highestSeen().isEmpty(),
                "its state record " + (found == null ? "is missing" : "was set back to before a move")
                        + ofCounters.map(loss -> ", and " + loss.what()).orElse(""));
    }

    /**
     * Stops the tag for a loss that was found outside a check. The other counters may call for a higher mark, but a
     * store that can't be read must not undo the finding.
     */
    public void stopFor(Permit permit, Loss loss) {
        TagRecord found = known;
        StopMark mark = loss.mark();
        try {
            Reading<C> reading =
                    counterStore.read(new Probe(tag.name(), List.of()), true).get();
            found = recordIn(reading);
            mark = mark.orHigher(watch.lowestStopMark(reading.counters()));
        } finally {
            stopOrAccept(permit, found, new Loss(mark, true, loss.what()), () -> {});
        }
    }

    /** Returns whether the tag goes on under the same permit. */
    private boolean stopOrAccept(Permit permit, @Nullable TagRecord found, @Nullable Loss loss, Runnable accept) {
        Loss cause;
        synchronized (this) {
            TagRecord valid = found == null || found.predatesMoveOf(known) ? null : found;
            if (!gate.isCurrent(permit) || staysFenced(valid)) {
                return false;
            }
            Loss marked = valid == null ? null : valid.stop();
            Loss all = Stops.merge(Stops.merge(marked, unwritten), loss);
            if (all == null) {
                accept.run();
                return !reopenIfResumed(Objects.requireNonNull(found));
            }
            cause = Stops.raised(all, watch.highestSeen());
            if (marked == null && cause.witnessed()) {
                unwritten = cause;
            }
            shut(cause, valid == null);
            if (!store.keepsRecords()
                    || (unwritten == null && (marked == null || cause.mark().equals(marked.mark())))) {
                return false;
            }
        }
        if (Stops.write(store.records(), known, found, cause, this::withPastInDoubt)) {
            synchronized (this) {
                unwritten = null;
                gate.renew();
            }
        }
        return false;
    }

    /**
     * What has set one counter back may have set back those of earlier periods too, where no node was looking. A resume
     * mends only the mark's period, so each other one needs the operator's word before a document is dated in it.
     */
    private TagRecord withPastInDoubt(TagRecord marked) {
        return numbersOtherDays && recovery.canBeRaised() && tag.format().reset() != Reset.NEVER
                ? marked.withSince(tag.clock().period())
                        .withConfirmed(Objects.requireNonNull(marked.mark()).period())
                : marked;
    }

    /** A record from before the fence, as in a restored backup, does not lift it. */
    private boolean staysFenced(@Nullable TagRecord found) {
        TagRecord earlier = fence;
        if (earlier != null && (found == null || found.generation() <= earlier.generation())) {
            return true;
        }
        TagRecord now = found != null && found.isFenced() ? found : null;
        fence = now;
        if (now != null && earlier == null) {
            notices.warn(String.valueOf(new TagMovedException(now).getMessage()));
            if (stop != null) {
                // No resume works on a fenced record, so the stop's advice no longer holds.
                stop = null;
                gate.shut(() -> new TagMovedException(now));
            } else if (now.notes().containsKey(TagRecord.FENCED_AGAIN)) {
                gate.renew();
            }
        }
        return now != null;
    }

    /** Stops the tag on this node for a fault that an operator can mend, until a check passes. */
    private synchronized void refuse(Permit permit, SetupException fault) {
        if (gate.isCurrent(permit)) {
            tag.reservations().error("Its rows or state record are refused");
            stop = null;
            if (gate.shut(Refusals.again(fault))) {
                notices.error(String.valueOf(fault.getMessage()));
            }
        }
    }

    /** Accepts a sound record, and returns whether the tag has been stopped or moved since the last one. */
    private boolean reopenIfResumed(TagRecord found) {
        boolean stopped = gate.permit().isShut();
        boolean resumed = stopped || found.generation() != known.generation();
        known = found.withPeriodsOf(known);
        if (resumed) {
            stop = null;
            gate.reopen();
            notices.info("Tag " + quote(found.tag())
                    + (stopped
                            ? " is resumed. Numbers held from before its stop are dropped."
                            : " was raised or resumed, so this node drops the numbers that it held."));
        }
        return resumed;
    }

    private void shut(Loss cause, boolean recordIsLost) {
        Loss earlier = stop;
        String problem = Stops.problem(tag.format(), cause);
        String message = problem + Stops.advice(this, cause, recordIsLost);
        tag.reservations().error(problem);
        stop = cause;
        gate.shut(() -> new CounterRewoundException(message));
        if (earlier == null || !earlier.mark().period().equals(cause.mark().period())) {
            notices.error(message);
        }
    }
}
