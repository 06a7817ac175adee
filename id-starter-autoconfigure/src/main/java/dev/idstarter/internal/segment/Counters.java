package dev.idstarter.internal.segment;

import dev.idstarter.internal.engine.Gate;
import java.time.LocalDate;

/** Where one tag's buffer gets its numbers. Called on a store thread. */
interface Counters {

    /**
     * A request for numbers.
     *
     * @param seen the highest value that the counter was known to have before this was asked
     */
    record Ask(Gate.Pass pass, LocalDate period, long seen, long count) {}

    sealed interface Reply {}

    /** The numbers {@code first} to {@code last} are committed, and this node's alone. */
    record Reserved(long first, long last) implements Reply {}

    /** Nothing was reserved: too few numbers are left above {@code value}. */
    record TooFew(long value) implements Reply {}

    /** The period has no counter and will never get one; the node must use this later period. */
    record Moved(LocalDate period) implements Reply {}

    /** The tag was stopped or resumed meanwhile. */
    record Outdated() implements Reply {}

    Reply reserve(Ask ask);
}
