package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Counters;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.Floor;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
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
     * @param nextId null if the tag is refused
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

    private record Plan(Result result, @Nullable StopMark mark, SortedMap<LocalDate, Long> floors) {}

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
        Map<Registry.Entry, Plan> plans = new LinkedHashMap<>();
        for (Registry.Entry entry : registry.entries()) {
            if (tag == null
                    ? entry.guard().stop() != null
                    : tag.equals(entry.spec().tag())) {
                Optional.ofNullable(plan(entry)).ifPresent(plan -> plans.put(entry, plan));
            }
        }
        List<Result> results = new ArrayList<>();
        plans.forEach((entry, plan) -> results.add(apply ? apply(entry, plan) : plan.result()));
        return results;
    }

    /** Null if the tag is not stopped. */
    private @Nullable Plan plan(Registry.Entry entry) {
        Guard<?> guard = entry.guard();
        TagContext open = guard.tag();
        Floor named = highestId == null ? null : parsed(open, highestId);
        Optional<TagRecord> found = entry.store().call("check tag " + quote(open.name()), () -> {
            guard.verify(true);
            return Optional.ofNullable(entry.store().records().record(open.name()));
        });
        Loss stop = guard.stop() != null ? guard.stop() : shortOf(entry, found.orElse(null), named);
        if (stop == null) {
            return null;
        }
        Floor queried;
        try {
            queried = registry.floorOf(entry.spec(), entry.store(), open.format(), guard.counters());
        } catch (SetupException e) {
            return refused(open, stop, String.valueOf(e.getMessage()));
        }
        TagRecord record = found.orElse(null);
        if (!entry.store().records().isShared() || !guard.counters().canBeRaised()) {
            return refused(open, stop, guard.counters().resumeSteps(stop.mark()));
        }
        if (record == null || record.isFenced()) {
            return refused(
                    open,
                    stop,
                    "Its state record is missing or fenced. Check the configuration, and restart this node.");
        }
        if (record.mark() == null && guard.stop() != null && open.format().isScrambled()) {
            return refused(
                    open,
                    stop,
                    "No node has seen its numbers, and the greatest code is not the latest. Choose N above the count of IDs issued, and run: "
                            + guard.counters().resumeSteps(stop.mark()));
        }
        if (record.mark() == null && named == null && queried == null) {
            return refused(
                    open,
                    stop,
                    "No node has seen its numbers, so this one may be pointed at the wrong place."
                            + " If the counter is really lost, name the tag and give highestId.");
        }
        return plan(entry, record, stop, named, queried);
    }

    /** A tag that no node has stopped may still stand below an ID that the operator has found. */
    private static @Nullable Loss shortOf(Registry.Entry entry, @Nullable TagRecord record, @Nullable Floor named) {
        if (named == null || record == null) {
            return null;
        }
        TagContext open = entry.guard().tag();
        LocalDate period = open.format().reset().periodOf(named.day());
        long stored = stored(entry, record).getOrDefault(period, 0L);
        return period.isBefore(open.clock().period()) || stored >= named.number()
                ? null
                : new Loss(
                        new StopMark(period, stored),
                        true,
                        "its counter stands at " + grouped(stored) + ", below highestId");
    }

    private static SortedMap<LocalDate, Long> stored(Registry.Entry entry, TagRecord record) {
        return entry.store()
                .call(
                        "read the counters of tag " + quote(entry.spec().tag()),
                        () -> entry.guard().counters().highestStored(record, false));
    }

    private Plan plan(
            Registry.Entry entry, TagRecord record, Loss stop, @Nullable Floor named, @Nullable Floor queried) {
        TagContext open = entry.guard().tag();
        Counters<?> counters = entry.guard().counters();
        Reset reset = open.format().reset();
        LocalDate current = open.clock().period();
        StopMark mark = record.mark() != null ? record.mark() : stop.mark();

        SortedMap<LocalDate, Long> floors = new TreeMap<>(counters.highestSeen());
        floors.headMap(current).clear();
        for (StopMark known : List.of(mark, stop.mark())) {
            floors.merge(reset.periodOf(known.period()), known.number(), Math::max);
        }
        for (Floor floor : Stream.of(named, queried).filter(Objects::nonNull).toList()) {
            floors.merge(reset.periodOf(floor.day()), floor.number(), Math::max);
        }
        long most = open.capacity().highest();
        long skip = margin != null ? margin : open.capacity().resumeMargin();
        for (Map.Entry<LocalDate, Long> floor : floors.tailMap(current).entrySet()) {
            if (floor.getValue() >= most - skip) {
                String problem = "A margin of " + grouped(skip) + " above " + grouped(floor.getValue()) + " leaves tag "
                        + quote(open.name()) + " no number" + reset.during(floor.getKey()) + ": its highest is "
                        + grouped(most) + ". Give a smaller margin, or raise its digits.";
                if (margin != null) {
                    throw new IllegalArgumentException(problem);
                }
                return refused(open, stop, problem);
            }
        }
        floors.replaceAll((period, number) -> Math.min(number, most - skip) + skip);

        SortedMap<LocalDate, Long> after = new TreeMap<>(stored(entry, record));
        floors.forEach((period, number) -> after.merge(period, number, Math::max));
        long next =
                Math.max(entry.spec().settings().start() - 1, Math.min(most - 1, after.getOrDefault(current, 0L))) + 1;
        String nextId = open.format().printer(open.clock().today()).toText(next);
        return new Plan(result(open, stop, queried, skip, nextId, null), record.mark(), floors);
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
        return new Plan(result(open, stop, null, 0, null, why), null, new TreeMap<>());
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

    /** A mark that another node has raised meanwhile is planned again. */
    private Result apply(Registry.Entry entry, Plan first) {
        String name = entry.spec().tag();
        Plan plan = first;
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            Plan planned = plan;
            Result result = planned.result();
            if (result.refusal() != null) {
                return result;
            }
            if (entry.store().call("resume tag " + quote(name), () -> write(entry, planned))) {
                LOG.warn("Tag " + quote(name) + " is resumed through idsresume: " + result.lost() + ". The mark was "
                        + grouped(result.mark()) + ", the margin is " + grouped(result.margin())
                        + ", and the next ID is " + result.nextId() + ".");
                return result;
            }
            plan = plan(entry);
            if (plan == null) {
                return result;
            }
        }
        throw TagRecord.declined(name);
    }

    private static boolean write(Registry.Entry entry, Plan plan) {
        RecordStore records = entry.store().records();
        plan.floors().forEach(entry.guard().counters()::raise);
        TagRecord record = records.record(entry.spec().tag());
        if (record == null
                || record.isFenced()
                || !Objects.equals(record.mark(), plan.mark())
                // Without a mark, only a new count of stops makes the nodes drop what they hold.
                || !records.replace(
                        record, record.withMark(null, record.generation() + (record.mark() == null ? 1 : 0)))) {
            return false;
        }
        entry.guard().verify(true);
        return true;
    }
}
