package dev.idstarter.internal.engine.store;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * What a store offers to every strategy. Each strategy's own interface extends this with its atomic, durable steps.
 * Every method may block.
 *
 * @param <C> a tag's counters, in the strategy's terms
 */
public interface CounterStore<C> {

    /**
     * Reads each tag's record and, no earlier, its counters. A reading throws when it is opened if what is stored is
     * refused, so that one bad tag doesn't fail the others. Tags that one part of the store can't answer for are left out.
     *
     * @param onPrimary whether to make sure that no replica answers, at the price of waiting for locks
     */
    Map<String, Supplier<Reading<C>>> read(List<Probe> probes, boolean onPrimary);

    default Supplier<Reading<C>> read(Probe probe, boolean onPrimary) {
        return Objects.requireNonNull(read(List.of(probe), onPrimary).get(probe.tag()));
    }

    /** Whether a reading that was not asked of the primary needs a second one before a tag stops or resumes. */
    boolean mayLag();

    /**
     * The highest number that a counter can hold.
     *
     * @param askAgain whether to look at the store, in case an operator has widened the column
     */
    Ceiling ceiling(boolean askAgain);
}
