package dev.idstarter.simulation;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that has happened in one history, and the first check: no ID comes twice without an {@link Excuse}. */
final class Ledger {

    final List<Issue> issues = new ArrayList<>();
    final List<Loss> losses = new ArrayList<>();

    /** Losses of counters that the record names. Those always stop the tag, but a label may end the stop too early. */
    final List<Loss> deletions = new ArrayList<>();

    final Set<Excuse> excused = EnumSet.noneOf(Excuse.class);

    /** Every instance that has tried to start, since one that was killed may have written. */
    final List<Instance> instances = new ArrayList<>();

    /** Those that were not refused. */
    final List<Instance> admitted = new ArrayList<>();

    private final Map<String, List<Issue>> byId = new HashMap<>();
    private final List<Lift> lifts = new ArrayList<>();
    private final Map<String, Integer> latestChoice = new HashMap<>();
    private final Set<Issue> inForgottenFormats = new HashSet<>();
    private int time;

    int tick() {
        return ++time;
    }

    void admitted(Instance node) {
        admitted.add(node);
    }

    void lifted(Lift lift) {
        lifts.add(lift);
    }

    void chose(String scope) {
        latestChoice.put(scope, tick());
    }

    /** The store has lost the formats of these IDs, or counters that only their scope's return to that format would use. */
    void forgotFormats(Predicate<Issue> which) {
        issues.stream().filter(which).forEach(inForgottenFormats::add);
    }

    /** No node watches a scope's formats, and a resume mends only the counters of the present one. */
    boolean hasForgottenFormatOf(Issue first, Issue second) {
        boolean changed = latestChoice.getOrDefault(first.scope(), 0) > first.time()
                || ((first.tag().isChosen() || second.tag().isChosen())
                        && !first.tag().format().equals(second.tag().format()));
        return changed
                && (inForgottenFormats.contains(first)
                        || losses.stream()
                                .anyMatch(loss -> loss.kind == Loss.Kind.RESTORE && loss.hasForgotten(first)));
    }

    /** A series' record names only its two newest periods, so an older row that is missing counts as purged. */
    boolean hasForgottenOldPeriodOf(Issue first, Issue second) {
        LocalDate period = first.counter().period();
        Stream<LocalDate> laterPeriods = issues.stream()
                .filter(issue -> areRelated(issue.tag(), first.tag()))
                .map(issue -> first.tag().periodOf(issue.day()))
                .filter(period::isBefore);
        return first.tag().isSeries()
                && deletions.stream().anyMatch(loss -> loss.kind == Loss.Kind.COUNTER && loss.hides(first, second))
                && laterPeriods.distinct().count() >= 2;
    }

    boolean hasLossAfter(int moment) {
        return losses.stream().anyMatch(loss -> loss.time > moment);
    }

    void issued(Issue issue) {
        List<Issue> equal = byId.computeIfAbsent(issue.id(), first -> new ArrayList<>());
        for (Issue earlier : equal) {
            if (lifts.stream().anyMatch(lift -> !hasLossAfter(lift.time()) && lift.rulesOut(earlier, issue))) {
                throw repeat(earlier, issue, "Repeat despite rows or label in ");
            }
            excused.add(Stream.of(Excuse.values())
                    .filter(excuse -> excuse.covers(earlier, issue, this))
                    .findFirst()
                    .orElseThrow(() -> repeat(earlier, issue, "Repeat in ")));
        }
        equal.add(issue);
        issues.add(issue);
    }

    private Fault repeat(Issue first, Issue second, String what) {
        Tag one = first.tag();
        Tag other = second.tag();
        String relation = one.place().equals(other.place())
                ? "one tag"
                : (areRelated(one, other) ? "related" : "unrelated") + " tags"
                        + (one.place().store().equals(other.place().store()) ? "" : " in two stores");
        return new Fault(
                what + relation + ", " + other.strategy() + (other.isScoped() ? " with scope" : "")
                        + (one.format().equals(other.format()) ? "" : ", two formats")
                        + (second.node().isClient() ? ", remote" : "")
                        + (losses.isEmpty() ? "" : ", after a loss"),
                first.id() + " came from " + first + ", and again from " + second + ".");
    }

    /** The store has gone back to how it was at that time, with whatever it had forgotten by then. */
    void restored(String store, int from) {
        int now = tick();
        List<Loss> earlier = losses.stream()
                .filter(loss -> loss.store.equals(store) && loss.time < from)
                .toList();
        Predicate<Issue> since = issue ->
                (issue.tag().place().store().equals(store) || issue.node().isClient())
                        && issue.time() > from
                        && issue.reservedFrom() < now;
        Loss loss = new Loss(
                Loss.Kind.RESTORE,
                store,
                from,
                now,
                since.or(issue -> earlier.stream().anyMatch(before -> before.hasForgotten(issue))),
                issues,
                instances);
        tags().filter(tag -> tag.movedFrom() != null && tag.movedFrom().store().equals(store))
                .forEach(tag -> loss.unfenced.add(tag.movedFrom()));
        losses.add(loss);
    }

    /** The store has lost the only evidence of these IDs. */
    void forgot(Loss.Kind kind, String store, Predicate<Issue> forgotten) {
        int now = tick();
        losses.add(
                new Loss(kind, store, 0, now, forgotten.and(issue -> issue.reservedFrom() < now), issues, instances));
    }

    /** The store has lost the counters of these IDs, and their record shows it. */
    void deleted(Loss.Kind kind, String store, Predicate<Issue> forgotten) {
        int now = tick();
        deletions.add(
                new Loss(kind, store, 0, now, forgotten.and(issue -> issue.reservedFrom() < now), issues, instances));
    }

    /** Runs something in which the node compares these counters with what it has seen, unless it throws. */
    void comparing(Instance node, Predicate<Counter> counters, boolean keepsFences, Runnable comparison) {
        Map<Loss, Set<Instance>> writers = new HashMap<>();
        Stream.concat(losses.stream(), deletions.stream())
                .forEach(loss -> writers.put(loss, writers(loss, any -> true)));
        comparison.run();
        writers.forEach((loss, before) -> {
            // A refill in the background may have come first.
            before.addAll(writers(loss, other -> other.tags.values().stream().anyMatch(other::holdsNumbersOf)));
            loss.compared(node, counters, before);
            if (keepsFences) {
                loss.keptFences(node, before);
            }
        });
    }

    private Set<Instance> writers(Loss loss, Predicate<Instance> among) {
        return instances.stream()
                .filter(among)
                .filter(loss::hasWrittenSince)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private Stream<Tag> tags() {
        return admitted.stream().map(node -> node.tags.values()).flatMap(Collection::stream);
    }

    /** Of the tag, or of one that it continues. */
    boolean wasDeclaredNew(Tag tag) {
        Set<Place> line = lineOf(tag.place());
        return tags().anyMatch(other -> other.isDeclaredNew() && line.contains(other.place()));
    }

    /** Whether they have one name, or one continues the other through any number of moves. */
    boolean areRelated(Tag one, Tag other) {
        return one.name().equals(other.name()) || areOfOneLine(one.place(), other.place());
    }

    private boolean areOfOneLine(Place one, Place other) {
        return lineOf(one).contains(other) || lineOf(other).contains(one);
    }

    private Set<Place> lineOf(Place place) {
        Set<Place> line = new HashSet<>(Set.of(place));
        List<Place> more;
        do {
            more = tags().filter(tag -> tag.movedFrom() != null && line.contains(tag.place()))
                    .map(Tag::movedFrom)
                    .toList();
        } while (line.addAll(more));
        return line;
    }

    /** Also where a node lists a tag that one of them continues, or is continued by. */
    boolean wereListedTogether(Tag one, Tag other) {
        Predicate<Place> first = place -> areOfOneLine(place, one.place());
        Predicate<Place> second = place -> areOfOneLine(place, other.place());
        return admitted.stream()
                .map(node -> node.tags.values().stream().map(Tag::place).toList())
                .anyMatch(listed ->
                        listed.stream().anyMatch(first) && listed.stream().anyMatch(second));
    }
}
