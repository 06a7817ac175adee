package dev.idstarter.internal.engine;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.function.ToLongFunction;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Stops a tag when its store has forgotten, tells the other nodes through the stop mark, and resumes it when an operator
 * has cleared the mark.
 *
 * <p>Invariant: every request to the store takes the {@link Gate.Pass} first and presents it with the reply. The pass
 * changes at each stop and resume, so a reply from before one is ignored, in whatever order replies arrive. A rewind that
 * this node has found keeps the tag stopped here until the mark is in the store, even if the counter is overtaken. A
 * mark only rises, by period and then by number, since the steps to resume mend the period that it names.
 */
public final class StopGuard {

    private static final Log LOG = LogFactory.getLog(StopGuard.class);
    private static final Comparator<Mark> RISING =
            Comparator.comparing(Mark::period).thenComparingLong(Mark::number);

    private final Gate gate;
    private final RecordStore store;
    private final TagRecord.Shape own;
    private final Reset reset;
    private final ToLongFunction<LocalDate> highestSeen;

    private volatile TagRecord known;
    private @Nullable Mark unwritten;
    private @Nullable LocalDate announced;

    public StopGuard(
            Gate gate,
            RecordStore store,
            TagRecord record,
            TagRecord.Shape own,
            Reset reset,
            ToLongFunction<LocalDate> highestSeen) {
        this.gate = gate;
        this.store = store;
        this.known = record;
        this.own = own;
        this.reset = reset;
        this.highestSeen = highestSeen;
    }

    /** The record as last accepted, with every period that this node knows to have been opened. */
    public TagRecord known() {
        return known;
    }

    /**
     * Judges what the store said. It may write the mark, so it runs on a store thread.
     *
     * @param found the record; null if it is lost
     * @param period the period to name if only the record is lost
     * @param rewound the least mark for a counter that is lost or below what this node had seen before it asked; null if
     *     there is none
     * @return whether the reply is current and the tag may issue
     */
    public boolean review(Gate.Pass pass, @Nullable TagRecord found, LocalDate period, @Nullable Mark rewound) {
        if (found != null) {
            found.admitting(own);
        }
        Mark mark;
        synchronized (this) {
            if (!gate.isCurrent(pass)) {
                return false;
            }
            if (found != null && found.mark() != null) {
                mark = raised(higher(higher(found.mark(), unwritten), rewound));
            } else if (found != null && rewound == null && unwritten == null) {
                return proceed(pass, found);
            } else {
                mark = raised(
                        unwritten != null
                                ? higher(unwritten, rewound)
                                : rewound != null ? rewound : new Mark(period, 0));
                unwritten = mark;
            }
            stop(mark);
            if (found != null && mark.equals(found.mark()) && unwritten == null) {
                return false;
            }
        }
        write(mark, found);
        return false;
    }

    /** Stops the tag on this node for a fault that an operator can mend, until a review passes. */
    public synchronized void refuse(Gate.Pass pass, SetupException fault) {
        if (gate.isCurrent(pass)) {
            String message = String.valueOf(fault.getMessage());
            if (gate.shut(() -> new IdGenerationException(message, fault), "Its rows or state record are refused")) {
                LOG.error(message);
            }
        }
    }

    private boolean proceed(Gate.Pass pass, TagRecord found) {
        boolean changed = pass.isShut() || found.stops() != known.stops();
        known = remembering(found);
        if (changed) {
            gate.reopen();
            LOG.info("Tag " + quote(found.tag()) + " is resumed. Numbers held from before its stop are dropped.");
        }
        return !changed;
    }

    /** A restored record may have forgotten periods; a counter must not be created for them again. */
    private TagRecord remembering(TagRecord found) {
        return found.opening(known.newest()).opening(known.previous());
    }

    private static Mark higher(Mark mark, @Nullable Mark other) {
        return other != null && RISING.compare(other, mark) > 0 ? other : mark;
    }

    private Mark raised(Mark mark) {
        return new Mark(mark.period(), Math.max(mark.number(), highestSeen.applyAsLong(mark.period())));
    }

    private void stop(Mark mark) {
        String problem = "Tag " + quote(known.tag()) + " is stopped: its counter" + reset.during(mark.period())
                + " or its state record was lost or set back, so IDs could repeat. The highest number known is "
                + grouped(mark.number()) + ".";
        String message = problem + " To resume, choose N above that and above the highest number in your own data, with"
                + " a margin for what other nodes held. Then raise the counter and clear the mark: "
                + store.resumeSteps(known, reset.suffix(mark.period()), mark);
        if (gate.shut(() -> new CounterRewoundException(message), problem)
                || !mark.period().equals(announced)) {
            announced = mark.period();
            LOG.error(message);
        }
    }

    private void write(Mark mark, @Nullable TagRecord lastRead) {
        boolean discovery = lastRead == null || lastRead.mark() == null;
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            TagRecord found = tries == 0 ? lastRead : store.record(known.tag());
            Mark stored = found == null ? null : found.mark();
            if (stored == null && !discovery) {
                // An operator has cleared the mark since. The next review compares the counter itself.
                return;
            }
            TagRecord base = found == null ? known : remembering(found);
            TagRecord next = stored == null
                    ? base.marked(mark, Math.max(base.stops(), known.stops()) + 1)
                    : base.marked(raised(higher(stored, mark)), base.stops());
            if (next.equals(found) || store.replace(found, next)) {
                synchronized (this) {
                    unwritten = null;
                    gate.renew();
                }
                return;
            }
        }
        throw TagRecord.declined(known.tag());
    }
}
