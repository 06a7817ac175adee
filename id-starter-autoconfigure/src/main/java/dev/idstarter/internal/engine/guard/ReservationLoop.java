package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The only reservation loop, for one call of {@link Guard#reserve}. It owns the permit, the fence, the earliest period,
 * the bound on tries, the check on the primary, the stop and the ceiling.
 */
record ReservationLoop<C, R>(Guard<C> guard, Permit permit, CounterKey key, Step<C, R> step) {

    /** The checks before this try may be answered by a replica. Most declines are a race with another node. */
    private static final int FIRST_TRY_ON_PRIMARY = 2;

    /** Null if the tag was stopped or resumed since the permit was taken. */
    @Nullable
    R run() {
        Reading<C> checked = null;
        for (int tries = 0; tries < Records.MOST_TRIES && isPermitted(); tries++) {
            guard.requireInPlace();
            Attempt<R> attempt = attempt(checked, tries > FIRST_TRY_ON_PRIMARY);
            if (attempt instanceof Attempt.Done<R> done) {
                return isPermitted() ? done.value() : null;
            } else if (attempt instanceof Attempt.Passed<R> passed) {
                return step.whenPassed(passed.later());
            } else if (attempt instanceof Attempt.Behind<R> behind) {
                guard.stopFor(permit, behind.loss());
            } else if (attempt instanceof Attempt.Full<R> full) {
                if (!guard.columnHasGrown()) {
                    return step.whenFull(full.last());
                }
                checked = null;
            } else {
                checked = guard.verify(permit, key, tries >= FIRST_TRY_ON_PRIMARY);
                if (checked != null
                        && attempt instanceof Attempt.Missing<R> missing
                        && guard.known().mayReserveIn(key.period())) {
                    missing.create().accept(Objects.requireNonNull(checked.record()));
                    checked = null;
                }
            }
        }
        if (isPermitted()) {
            throw Records.declined(key.tag());
        }
        return null;
    }

    private boolean isPermitted() {
        return !permit.isShut() && guard.tag().gate().isCurrent(permit);
    }

    private Attempt<R> attempt(@Nullable Reading<C> checked, boolean onPrimary) {
        TagRecord known = guard.known();
        if (!known.mayReserveIn(key.period())) {
            // Another node may have confirmed the period since this one last looked.
            return checked == null ? new Attempt.Declined<>() : new Attempt.Passed<>(known.since());
        }
        return step.attempt(new Step.Terms<>(
                known,
                guard.tag().capacity().highest(),
                checked == null ? null : checked.counters(),
                checked != null && onPrimary));
    }
}
