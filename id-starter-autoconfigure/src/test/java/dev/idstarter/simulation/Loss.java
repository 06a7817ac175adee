package dev.idstarter.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Something that a store has forgotten, and of which only the nodes' memory is evidence.
 *
 * <p>A witness of a counter is a node that has reserved from it in the forgotten time. Once a witness has checked, before
 * any other node has written and so perhaps overtaken it, the loss of that counter is noticed and excuses nothing more.
 */
final class Loss {

    /** What the store has lost: all since a backup, one tag's record, a table of counters, or one counter. */
    enum Kind {
        RESTORE,
        RECORD,
        TABLE,
        COUNTER
    }

    final Kind kind;
    final String store;
    final int from;
    final int time;

    /** The places out of which a tag moved in the forgotten time, and that no node has fenced again. */
    final Set<Place> unfenced = new HashSet<>();

    private final Predicate<Issue> forgotten;
    private final Map<Evidence, Set<Instance>> witnesses = new HashMap<>();
    private final Set<Evidence> noticed = new HashSet<>();
    private final Set<Instance> noticedBy = new HashSet<>();
    private final Map<Instance, Integer> writesBefore = new HashMap<>();

    /** A node vouches only for the format that it has. */
    private record Evidence(Counter counter, String format) {
        Evidence(Issue issue) {
            this(issue.counter(), issue.tag().format());
        }

        /** The stop of a series without a scope also puts its earlier periods in doubt. */
        boolean warnsOf(Issue issue) {
            Counter other = issue.counter();
            return format.equals(issue.tag().format())
                    && (counter.equals(other)
                            || (issue.tag().isSeries()
                                    && !issue.tag().isScoped()
                                    && other.place().equals(counter.place())
                                    && other.period().isBefore(counter.period())));
        }
    }

    /**
     * Notes a loss as it happens.
     *
     * @param from the time to which the store has gone back
     * @param forgotten the IDs whose reservation it may have forgotten
     */
    Loss(
            Kind kind,
            String store,
            int from,
            int time,
            Predicate<Issue> forgotten,
            List<Issue> issues,
            List<Instance> nodes) {
        this.kind = kind;
        this.store = store;
        this.from = from;
        this.time = time;
        this.forgotten = forgotten;
        nodes.forEach(node -> writesBefore.put(node, node.wire.writes()));
        for (Issue issue : issues) {
            // A gapless series remembers nothing, since a rollback lowers its counter.
            if (forgotten.test(issue)
                    && issue.reservedFrom() > from
                    && !issue.tag().isGapless()
                    && !(issue.tag().isScoped() && hasMovedOn(issue, nodes))) {
                witnesses
                        .computeIfAbsent(new Evidence(issue), first -> new HashSet<>())
                        .add(issue.node());
            }
        }
    }

    /** The new place fences the old one again, over any mark, and its own nodes may not know the issuer's scopes. */
    private static boolean hasMovedOn(Issue issue, List<Instance> nodes) {
        return nodes.stream()
                .filter(node -> node.started > issue.node().started)
                .flatMap(node -> node.tags.values().stream())
                .anyMatch(tag -> issue.tag().place().equals(tag.movedFrom()));
    }

    boolean hasForgotten(Issue issue) {
        return forgotten.test(issue);
    }

    /** A node remembers its own numbers. The second ID may be the forgotten one, if it was held while the first was issued. */
    boolean hides(Issue first, Issue second) {
        boolean ownNumber = first.node().equals(second.node())
                && first.counter().equals(second.counter())
                && !second.tag().isGapless();
        return !ownNumber && (hides(first) || (first.time() > time && hides(second)));
    }

    private boolean hides(Issue issue) {
        return forgotten.test(issue) && noticed.stream().noneMatch(evidence -> evidence.warnsOf(issue));
    }

    /**
     * Whether a label has skipped to where an earlier one did, whose skip the store forgot. It also ends a stop, whose
     * mark has the number of one counter, as far as the nodes that have checked knew it.
     */
    boolean repeatsSkip(Issue first, List<Instance> nodes) {
        return forgotten.test(first)
                && first.number() > Lift.LEAST_SKIP
                && nodes.stream().anyMatch(node -> node.label != null && from < node.started && node.started < time)
                && nodes.stream().anyMatch(node -> node.label != null && node.started > time);
    }

    /** Whether a node whose claim was forgotten may have freed the worker number, which the issuer had claimed since. */
    boolean hidesSharedWorker(Issue issue, List<Instance> nodes) {
        return issue.tag().isSnowflake()
                && issue.tag().place().store().equals(store)
                && issue.time() > time
                && nodes.stream()
                        .anyMatch(node -> node.started < time
                                && !node.equals(issue.node())
                                && hasWrittenSince(node)
                                && node.tags.values().stream()
                                        .map(Tag::place)
                                        .anyMatch(issue.tag().place()::equals));
    }

    /** Whether the store may have forgotten the tag's record, and the issuer then found neither that nor a counter. */
    boolean hidesTableOf(Issue issue) {
        return kind != Kind.COUNTER
                && issue.tag().place().store().equals(store)
                && issue.node().setup.wrongTable() != null
                && issue.node().started > time;
    }

    /** Whether the store may have forgotten the tag itself, under a node that issues without a look at its record. */
    boolean hidesTagOf(Issue issue) {
        int started = issue.node().started;
        return kind != Kind.COUNTER
                && issue.tag().isGapless()
                && issue.tag().place().store().equals(store)
                && from < started
                && started < time;
    }

    /** If so, the stop mark has that node's numbers. */
    boolean wasNoticedBy(Instance node) {
        return noticedBy.contains(node);
    }

    boolean hasWrittenSince(Instance node) {
        return node.wire.writes() > writesBefore.getOrDefault(node, 0);
    }

    /**
     * A node has compared counters with what it had seen.
     *
     * @param writers the nodes that wrote between the loss and that comparison
     */
    void compared(Instance node, Predicate<Counter> counters, Set<Instance> writers) {
        witnesses.forEach((evidence, seenBy) -> {
            if (counters.test(evidence.counter()) && seenBy.contains(node) && seenBy.containsAll(writers)) {
                noticed.add(evidence);
                noticedBy.add(node);
            }
        });
    }

    /** A node has checked the fences of its moves. The writers are as for {@link #compared}. */
    void keptFences(Instance node, Set<Instance> writers) {
        if (writers.stream().noneMatch(writer -> writer.started < time && !writer.equals(node))) {
            node.tags.values().stream()
                    .filter(tag -> !node.isClient())
                    .forEach(tag -> unfenced.remove(tag.movedFrom()));
        }
    }
}
