package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.tag.Gate.Permit;
import java.time.LocalDate;

/** Where a buffer gets its ranges: the tag's own counter, or another node's. Runs on a store thread. */
interface RangeSource {

    /** A request for numbers. */
    record Ask(Permit permit, LocalDate period, long count) {

        /** The reply for a counter that has advanced by the count, to {@code last}. */
        Reply endingAt(long last, long highest) {
            return upTo(highest, Math.max(1, last - count + 1), last);
        }
    }

    sealed interface Reply {}

    /** The numbers {@code first} to {@code last} are committed, and this node's alone. */
    record Reserved(long first, long last) implements Reply {}

    /** Nothing was reserved: too few numbers are left above {@code value}. */
    record TooFew(long value) implements Reply {}

    /** The period has no counter that may be used; the node must go on to this later period. */
    record Passed(LocalDate period) implements Reply {}

    /** The tag was stopped or resumed meanwhile. */
    record Outdated() implements Reply {}

    /** It may reserve fewer numbers than asked for. */
    Reply reserve(Ask ask);

    /** What this node can use of a range from a counter that does not know its highest number. */
    static Reply upTo(long highest, long first, long last) {
        return first > highest ? new TooFew(last) : new Reserved(first, Math.min(highest, last));
    }
}
