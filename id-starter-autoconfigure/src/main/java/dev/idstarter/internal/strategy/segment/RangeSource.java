package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Step;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import java.time.LocalDate;
import java.util.Map;
import java.util.Objects;

/** Where a buffer gets its ranges: the tag's own counter, or another node's. Runs on a store thread. */
interface RangeSource {

    /** A request for numbers. */
    record Ask(Permit permit, LocalDate period, long count) {}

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

    /** A try at a range, with the outcomes that all sources share. */
    interface RangeStep extends Step<Map<CounterKey, SegmentCounter>, Reply> {
        @Override
        default Reply whenFull(long last) {
            return new TooFew(last);
        }

        @Override
        default Reply whenPassed(LocalDate later) {
            return new Passed(later);
        }

        default Reply run(Guard<Map<CounterKey, SegmentCounter>> guard, Ask ask) {
            return Objects.requireNonNullElseGet(
                    guard.reserve(ask.permit(), guard.tag().key(ask.period()), this), Outdated::new);
        }
    }
}
