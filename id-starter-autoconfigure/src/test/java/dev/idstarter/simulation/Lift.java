package dev.idstarter.simulation;

import java.time.LocalDate;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * A node has had the means to lift a counter above certain IDs, whatever its store had forgotten. Until a store forgets
 * again, no {@link Excuse} covers a repeat of those IDs from that counter.
 *
 * @param above whether the counter of the second of two equal IDs was lifted above the first
 */
record Lift(Instance node, Tag tag, int time, BiPredicate<Issue, Issue> above) {

    /** A tenth of the narrowest width. Any counter that has skipped stands at least there. */
    static final int LEAST_SKIP = 999;

    /** The label of {@code id-starter.restored}, and when the operator chose it. */
    record Label(String text, int time, LocalDate day) {}

    /** The data check has compared one counter with these rows. */
    static Lift byRows(Instance node, Tag tag, int time, Counter counter, Set<String> rows) {
        return new Lift(
                node,
                tag,
                time,
                (first, second) -> second.counter().equals(counter)
                        && second.tag().format().equals(tag.format())
                        && first.scope().equals(second.scope())
                        && first.slot() == second.slot()
                        && rows.contains(first.id()));
    }

    /** The tag has skipped, in every period that had begun. */
    static Lift byLabel(Instance node, Tag tag, int time, Label label) {
        return new Lift(
                node,
                tag,
                time,
                (first, second) -> first.time() < label.time()
                        && !first.day().isAfter(label.day())
                        && first.tag().format().equals(second.tag().format())
                        && first.scope().equals(second.scope())
                        && (second.tag().isChosen() || second.tag().format().equals(tag.format()))
                        && first.number() <= LEAST_SKIP);
    }

    /** Another node may still hold numbers from before. A tag that has moved on since has taken its counter along. */
    boolean rulesOut(Issue first, Issue second) {
        return (second.tag().place().equals(tag.place())
                        || (tag.place().equals(second.tag().movedFrom()) && second.node().started > time))
                && second.node().setup.wrongTable() == null
                && (second.node().equals(node) || second.reservedFrom() > time)
                && above.test(first, second);
    }
}
