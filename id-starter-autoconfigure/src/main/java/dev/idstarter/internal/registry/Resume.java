package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.ScopeRecovery;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.Floor;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Raises the counters of stopped tags above all that may have been issued, and clears their marks. */
public final class Resume {

    private static final Log LOG = LogFactory.getLog(Resume.class);

    /**
     * What a resume does, or would do, for one tag.
     *
     * @param lost what was found missing or set back
     * @param floor the number that the tag's floor query gave; null if it has none
     * @param nextId null if the tag is refused, or has a counter for each scope
     * @param refusal why this tag can't be resumed as asked; null if it can
     */
    public record Result(
            String tag,
            String lost,
            @Nullable LocalDate period,
            long mark,
            @Nullable Long floor,
            long margin,
            @Nullable String nextId,
            @Nullable String refusal) {}

    /**
     * A tag that is to be resumed.
     *
     * @param write applies the resume, and returns what it has done; null if the tag is refused
     */
    private record Plan(Result result, @Nullable Supplier<Result> write) {}

    /** The numbers to raise a tag's counters to, by period. */
    private record Raise(Result result, SortedMap<LocalDate, Long> floors) {}

    private final Registry registry;
    private final @Nullable String tag;
    private final @Nullable String highestId;
    private final @Nullable Long margin;

    /**
     * Describes a request.
     *
     * @param tag null for every stopped one
     * @param highestId the highest ID of that tag in the operator's data
     * @param margin null for each tag's default
     */
    public Resume(Registry registry, @Nullable String tag, @Nullable String highestId, @Nullable Long margin) {
        this.registry = registry;
        this.tag = tag;
        this.highestId = highestId;
        this.margin = margin;
    }

    /**
     * Plans all tags before it writes for any.
     *
     * @throws IllegalArgumentException naming what is wrong with the request; nothing has been written
     */
    public List<Result> run(boolean apply) {
        if (highestId != null && tag == null) {
            throw new IllegalArgumentException("highestId belongs to one tag. Name it with tag.");
        }
        if (margin != null && margin < 0) {
            throw new IllegalArgumentException("margin is " + margin + ", but must be 0 or more.");
        }
        if (tag != null && registry.get(tag) == null) {
            throw new IllegalArgumentException("There is no tag " + quote(tag) + ". Names are case-sensitive.");
        }
        List<Plan> plans = registry.entries().stream()
                .filter(entry -> tag == null
                        ? entry.guard().stop() != null
                        : tag.equals(entry.spec().tag()))
                .map(this::plan)
                .filter(Objects::nonNull)
                .toList();
        return plans.stream()
                .map(plan -> apply && plan.write() != null ? plan.write().get() : plan.result())
                .toList();
    }

    /** Null if the tag is not stopped. */
    private @Nullable Plan plan(Registry.Entry entry) {
        Guard<?> guard = entry.guard();
        TagContext open = guard.tag();
        ScopeRecovery scopes = guard.recovery().canBeRaised() ? null : guard.scopes();
        if (highestId != null && scopes != null && scopes.hasScopeFormats()) {
            throw new IllegalArgumentException(
                    "Tag " + quote(open.name())
                            + " has scope-formats, so highestId names no counter. Call continueAfter in that scope, and leave highestId out.");
        }
        Floor named = highestId == null ? null : parsed(open, highestId);
        TagRecord record = open.lane()
                .call("check tag " + quote(open.name()), () -> {
                    guard.verify(true);
                    return Optional.ofNullable(
                            entry.store().keepsRecords()
                                    ? entry.store().records().record(open.name())
                                    : guard.known());
                })
                .orElse(null);
        boolean stopped = guard.stop() != null;
        Loss stop = stopped ? guard.stop() : reportedBy(open, named);
        if (stop == null) {
            return null;
        }
        if (scopes != null && record != null && !record.isFenced()) {
            return planScopes(entry, scopes, record, stop);
        }
        Floor queried;
        Floor inRows;
        try {
            queried = registry.floorOf(
                    entry.spec(), entry.store(), open.format(), open.capacity().ceiling());
            inRows = guard.recovery().canBeRaised()
                    ? entry.dataCheck().highestRow(stop.mark().number())
                    : null;
        } catch (SetupException e) {
            return refused(open, stop, String.valueOf(e.getMessage()));
        }
        if (!guard.recovery().canBeRaised()) {
            return refused(open, stop, "Do this instead. " + guard.resumeSteps(stop));
        }
        if (record == null || record.isFenced()) {
            return refused(
                    open,
                    stop,
                    "Its state record is missing or fenced. Check the configuration, and restart this node.");
        }
        if (record.mark() == null && stopped && open.format().isScrambled()) {
            return refused(
                    open,
                    stop,
                    "No node has seen its numbers, and the greatest code is not the latest. Count the IDs that were issued, and do this instead. "
                            + guard.resumeSteps(stop));
        }
        if (record.mark() == null && named == null && queried == null && inRows == null) {
            return refused(
                    open,
                    stop,
                    "No node has seen its numbers, so this one may be pointed at the wrong place."
                            + " If the counter is really lost, name the tag and give highestId.");
        }
        List<Floor> witnessed = Stream.concat(
                        Stream.of(named, queried, inRows).filter(Objects::nonNull), inOtherPeriods(guard, stop, named))
                .toList();
        Function<TagRecord, Raise> raise = found ->
                raise(entry, found, stop, stopped ? guard.watch().highestSeen() : Map.of(), witnessed, queried);
        Result planned = open.lane()
                .call("read the counters of tag " + quote(open.name()), () -> raise.apply(record))
                .result();
        if (planned.refusal() != null && margin != null) {
            throw new IllegalArgumentException(planned.refusal());
        }
        return planned.refusal() != null
                ? refused(open, stop, planned.refusal())
                : new Plan(planned, () -> apply(entry, raise, stopped));
    }

    /** A series may be raised in any period, and no caller compares that counter with the rows afterwards. */
    private static Stream<Floor> inOtherPeriods(Guard<?> guard, Loss stop, @Nullable Floor named) {
        ScopeRecovery series = guard.scopes();
        if (series == null) {
            return Stream.empty();
        }
        Stream<Floor> seenAhead = guard.watch().highestSeen().entrySet().stream()
                .filter(seen -> seen.getKey().isAfter(guard.tag().clock().period()))
                .map(seen -> new Floor(seen.getKey(), seen.getValue()));
        return Stream.concat(
                        Stream.of(
                                named,
                                new Floor(stop.mark().period(), stop.mark().number())),
                        guard.stop() == null ? Stream.empty() : seenAhead)
                .filter(Objects::nonNull)
                .map(floor -> new Floor(floor.day(), series.lastInRows(List.of(), floor.day(), floor.number())));
    }

    private Plan planScopes(Registry.Entry entry, ScopeRecovery scopes, TagRecord record, Loss stop) {
        TagContext open = entry.guard().tag();
        long skip = scopes.isGapless()
                ? 0
                : margin != null ? margin : open.capacity().resumeMargin();
        ScopedResume resume = new ScopedResume(
                entry.guard(),
                scopes,
                highestId == null ? null : open.format().parseEitherForm(highestId.strip()),
                skip);
        String refusal = record.mark() == null && tag == null
                ? "No node has seen its numbers, so this one may be pointed at the wrong place. If the counters are really lost, name the tag."
                : resume.refusal(record, stop);
        if (refusal != null) {
            return refused(open, stop, refusal);
        }
        Result result = result(open, stop, null, skip, null, null);
        return new Plan(result, () -> {
            resume.apply(record);
            LOG.warn("Tag " + quote(open.name()) + " is resumed through idsresume: " + result.lost()
                    + ". The margin in every scope is " + grouped(skip) + ".");
            return result;
        });
    }

    /**
     * A tag that no node has stopped may still have been set back. Its counter says nothing about that, since nodes may
     * hold lower numbers, and may have reserved past the ID since the restore.
     */
    private static @Nullable Loss reportedBy(TagContext open, @Nullable Floor named) {
        return named == null
                ? null
                : new Loss(
                        new StopMark(open.format().reset().periodOf(named.day()), 0),
                        false,
                        "nothing that a node has noticed, but highestId was given");
    }

    /** Runs on a store thread. */
    private Raise raise(
            Registry.Entry entry,
            TagRecord record,
            Loss stop,
            Map<LocalDate, Long> seen,
            List<Floor> witnessed,
            @Nullable Floor queried) {
        TagContext open = entry.guard().tag();

        Reset reset = open.format().reset();
        LocalDate current = open.clock().period();
        StopMark mark = record.mark() != null ? record.mark() : stop.mark();

        SortedMap<LocalDate, Long> floors = new TreeMap<>(seen);
        floors.headMap(current).clear();
        for (StopMark known : List.of(mark, stop.mark())) {
            floors.merge(reset.periodOf(known.period()), known.number(), Math::max);
        }
        for (Floor floor : witnessed) {
            floors.merge(reset.periodOf(floor.day()), floor.number(), Math::max);
        }
        long most = open.capacity().highest();
        long skip = margin != null ? margin : open.capacity().resumeMargin();
        for (Map.Entry<LocalDate, Long> floor : floors.tailMap(current).entrySet()) {
            if (floor.getValue() >= most - skip) {
                String problem = "A margin of " + grouped(skip) + " above " + grouped(floor.getValue()) + " leaves tag "
                        + quote(open.name()) + " no number" + reset.during(floor.getKey()) + ": its highest is "
                        + grouped(most) + ". Give a smaller margin. Or: "
                        + open.format().howToWiden();
                return new Raise(result(open, stop, null, 0, null, problem), new TreeMap<>());
            }
        }
        floors.replaceAll((period, number) -> Math.min(number, most - skip) + skip);

        long stored = entry.guard().recovery().highestStored(record, false).getOrDefault(current, 0L);
        floors.computeIfPresent(current, (period, number) -> Math.max(number, stored));
        long next =
                Math.max(entry.spec().settings().start() - 1, Math.min(most - 1, floors.getOrDefault(current, stored)))
                        + 1;
        String nextId = open.format().printer(open.clock().today()).toText(next);
        return new Raise(result(open, stop, queried, skip, nextId, null), floors);
    }

    private static Floor parsed(TagContext tag, String id) {
        ParsedId parsed = tag.format().parseEitherForm(id.strip());
        LocalDate day = parsed.date().orElse(tag.clock().today());
        if (day.isAfter(tag.clock().dayAt(tag.clock().store().limit()))) {
            throw new IllegalArgumentException(
                    "highestId " + quote(id) + " has a date in the future." + " Check the ID, and the store's clock.");
        }
        return new Floor(day, parsed.number());
    }

    private Plan refused(TagContext open, Loss stop, String why) {
        if (tag != null) {
            throw new IllegalArgumentException("Tag " + quote(tag) + " can't be resumed. " + why);
        }
        return new Plan(result(open, stop, null, 0, null, why), null);
    }

    private static Result result(
            TagContext tag,
            Loss stop,
            @Nullable Floor queried,
            long margin,
            @Nullable String nextId,
            @Nullable String refusal) {
        return new Result(
                tag.name(),
                stop.what().isEmpty() ? "its counter or state record was lost or set back" : stop.what(),
                tag.format().reset() == Reset.NEVER ? null : stop.mark().period(),
                stop.mark().number(),
                queried == null ? null : queried.number(),
                margin,
                nextId,
                refusal);
    }

    /** A mark that another node raises meanwhile makes the write fail, and the counters are raised again. */
    private Result apply(Registry.Entry entry, Function<TagRecord, Raise> plan, boolean stopped) {
        Guard<?> guard = entry.guard();
        String name = entry.spec().tag();
        RecordStore records = entry.store().records();
        Result result = guard.tag().lane().call("resume tag " + quote(name), () -> {
            Result done = Records.update(name, tries -> {
                TagRecord record = Objects.requireNonNullElse(records.record(name), guard.known())
                        .requireInPlace();
                Raise raise = plan.apply(record);
                raise.floors().forEach(guard.recovery()::raise);
                // Without a mark, only a new generation makes the nodes drop what they hold.
                TagRecord cleared = record.withMark(null, record.generation() + (record.mark() == null ? 1 : 0));
                return new Records.Edit<>(
                        record, raise.result().refusal() == null ? cleared : null, records::replace, raise.result());
            });
            guard.verifyResumed();
            return done;
        });
        if (result.refusal() == null) {
            LOG.warn("Tag " + quote(name) + " is resumed through idsresume: " + result.lost() + ". The mark was "
                    + grouped(result.mark()) + ", the margin is " + grouped(result.margin()) + ", and the next ID is "
                    + result.nextId() + ".");
        }
        if (!stopped) {
            awaitTheOtherNodes();
        }
        return result;
    }

    /** They go on issuing what they hold until their next check, and the operator takes the reply to mean that none does. */
    private void awaitTheOtherNodes() {
        try {
            Thread.sleep(registry.verifyInterval().toMillis() * 6 / 5);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
