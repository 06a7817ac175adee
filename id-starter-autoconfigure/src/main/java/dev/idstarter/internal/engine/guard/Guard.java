package dev.idstarter.internal.engine.guard;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Notices;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.Refusals;
import dev.idstarter.internal.engine.store.TagMovedException;
import dev.idstarter.internal.engine.tag.Gate;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagContext;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks one open tag against its store. It stops the tag when the store has forgotten, tells the other nodes through the
 * stop mark, and lets the tag go on when the mark is cleared.
 *
 * <p>Invariant: every request to the store takes the gate's {@link Permit} first and presents it with the reply. The permit
 * changes at each stop and resume, so a reply from before one is ignored, in whatever order replies arrive. Nothing stops
 * or resumes on a reading that a replica may have given. A rewind that this node has witnessed keeps the tag stopped here
 * until the mark is in the store, even if the counter is overtaken. A mark only rises, by period and then by number.
 *
 * @param <C> the counters, as the store reads them
 */
public final class Guard<C> {

    private final TagContext tag;
    private final Gate gate;
    private final OpenStore store;
    private final Counters<C> counters;
    private final RecordedSettings own;
    private final Issuer issuer;
    private final Notices notices;
    private volatile TagRecord known;

    /** The record that has fenced the tag. It is never {@code known}, so no reservation matches it. */
    private volatile @Nullable TagRecord fence;

    private volatile @Nullable Loss stop;
    private @Nullable Loss unwritten;

    Guard(TagContext tag, OpenStore store, Counters<C> counters, Counters.Plan entered, C found) {
        this.tag = tag;
        this.gate = tag.gate();
        this.store = store;
        this.counters = counters;
        this.own = entered.own();
        this.known = entered.record();
        this.notices = store.executor().notices();
        this.issuer = counters.open(tag, this, found);
    }

    public TagContext tag() {
        return tag;
    }

    public Issuer issuer() {
        return issuer;
    }

    public Counters<C> counters() {
        return counters;
    }

    /** Enters the tag into the rounds of checks, and starts its generator. */
    public void start() {
        issuer.start();
        store.verifierOf(counters.store()).add(this);
    }

    /** The record as last accepted, with every period that this node knows to have been opened. */
    public TagRecord known() {
        return known;
    }

    /** Why the tag is stopped, and the mark; null unless it is. */
    public @Nullable Loss stop() {
        return stop;
    }

    /** Throws if the tag has been moved away. */
    public void requireInPlace() {
        TagRecord fenced = fence;
        if (fenced != null) {
            throw moved(fenced);
        }
    }

    private TagMovedException moved(TagRecord fenced) {
        return new TagMovedException(fenced.whereItWent()
                + " This node issues the numbers that it holds, and no more. Deploy the new configuration to it.");
    }

    /** Whether only an answer from the store can bring the tag back to normal. */
    boolean isTroubled() {
        return gate.permit().isShut()
                || tag.reservations().cause() != null
                || tag.callers().timedOutSinceLastReply()
                || tag.clock().store().isLimiting()
                || issuer.needsChecks();
    }

    /** One tag's part in a round. The judge remembers what the tag had seen before the store was asked. */
    record Check<C>(Probe probe, Consumer<Supplier<Reading<C>>> judge) {}

    Check<C> check() {
        Permit permit = gate.permit();
        Counters.Baseline<C> before = counters.baseline(known);
        return new Check<>(probe(before), reading -> {
            boolean sound = judge(permit, before, reading, !counters.store().mayLag()) != null;
            TagRecord fenced = fence;
            tag.reservations().checked(fenced == null ? null : moved(fenced));
            issuer.checked(sound);
        });
    }

    /** Judges the reading of start-up, unless the period has turned since. */
    void judgeFirst(Probe asked, Reading<C> reading) {
        Counters.Baseline<C> before = counters.baseline(known);
        boolean covered = asked.keys().containsAll(before.keys());
        judge(gate.permit(), before, covered ? () -> reading : read(before, false), false);
    }

    /** Checks the tag now. Runs on a store thread. */
    public void verify(boolean onPrimary) {
        Permit permit = gate.permit();
        verify(permit, counters.baseline(known), onPrimary);
    }

    /** Checks these counters now, and returns the reading if it is current and the tag may go on. */
    public @Nullable Reading<C> verify(Permit permit, Counters.Baseline<C> before, boolean onPrimary) {
        return judge(permit, before, read(before, onPrimary), onPrimary);
    }

    private Supplier<Reading<C>> read(Counters.Baseline<C> before, boolean onPrimary) {
        return counters.store().read(probe(before), onPrimary);
    }

    private Probe probe(Counters.Baseline<C> before) {
        return new Probe(tag.name(), before.keys());
    }

    private @Nullable Reading<C> judge(
            Permit permit, Counters.Baseline<C> before, Supplier<Reading<C>> read, boolean onPrimary) {
        try {
            Reading<C> reading = read.get();
            TagRecord found = reading.record();
            boolean lost = found == null || found.isOutdatedFence(known);
            Loss loss = found != null && !lost && found.admitting(own).isFenced()
                    ? null
                    : before.lossIn(lost ? new Reading<>(null, reading.counters()) : reading);
            if (lost) {
                loss = new Loss(
                        loss == null ? before.lowestStopMark(reading.counters()) : loss.mark(),
                        !counters.highestSeen().isEmpty(),
                        "its state record " + (found == null ? "is missing" : "was set back to before a move")
                                + (loss == null ? "" : ", and " + loss.what()));
            }
            boolean calm = loss == null
                    && found != null
                    && found.mark() == null
                    && found.generation() == known.generation()
                    && !permit.isShut();
            if (calm || onPrimary) {
                return review(permit, found, loss, () -> before.accept(reading.counters())) ? reading : null;
            }
        } catch (SetupException fault) {
            if (onPrimary) {
                refuse(permit, fault);
                return null;
            }
        }
        return gate.isCurrent(permit) ? verify(permit, before, true) : null;
    }

    /** Stops the tag for a loss that a reservation has found under its lock. */
    public void stopFor(Permit permit, @Nullable TagRecord found, Loss loss) {
        review(permit, found, loss, () -> {});
    }

    private boolean review(Permit permit, @Nullable TagRecord found, @Nullable Loss loss, Runnable accept) {
        Loss cause;
        synchronized (this) {
            TagRecord valid = found == null || found.isOutdatedFence(known) ? null : found;
            if (!gate.isCurrent(permit) || staysFenced(valid)) {
                return false;
            }
            Loss marked = valid == null ? null : valid.stop();
            Loss all = Stops.merge(Stops.merge(marked, unwritten), loss);
            if (all == null) {
                accept.run();
                return proceed(Objects.requireNonNull(found));
            }
            cause = Stops.raised(all, counters.highestSeen());
            if (marked == null && cause.witnessed()) {
                unwritten = cause;
            }
            shut(cause);
            if (unwritten == null && (marked == null || cause.mark().equals(marked.mark()))) {
                return false;
            }
        }
        if (Stops.write(store.records(), known, found, cause)) {
            synchronized (this) {
                unwritten = null;
                gate.renew();
            }
        }
        return false;
    }

    /** A record from before the fence, as in a restored backup, does not lift it. */
    private boolean staysFenced(@Nullable TagRecord found) {
        TagRecord earlier = fence;
        if (earlier != null && (found == null || found.generation() <= earlier.generation())) {
            return true;
        }
        TagRecord now = found != null && found.isFenced() ? found : null;
        if (now != null && earlier == null) {
            notices.warn(String.valueOf(moved(now).getMessage()));
        }
        fence = now;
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

    private boolean proceed(TagRecord found) {
        boolean changed = gate.permit().isShut() || found.generation() != known.generation();
        known = found.withPastOf(known);
        if (changed) {
            stop = null;
            gate.reopen();
            notices.info("Tag " + quote(found.tag()) + " is resumed. Numbers held from before its stop are dropped.");
        }
        return !changed;
    }

    private void shut(Loss cause) {
        Loss earlier = stop;
        String problem = Stops.problem(tag.format(), cause);
        String message = problem
                + Stops.advice(cause, tag.capacity(), store.records().isShared(), counters.resumeSteps(cause.mark()));
        tag.reservations().error(problem);
        stop = cause;
        gate.shut(() -> new CounterRewoundException(message));
        if (earlier == null || !earlier.mark().period().equals(cause.mark().period())) {
            notices.error(message);
        }
    }
}
