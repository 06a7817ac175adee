package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Recovery;
import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.FormatRule;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A move that a tag is due for, and what forbids one. Nothing here writes before the source is fenced. */
final class MovePlan {

    private static final Log LOG = LogFactory.getLog(MovePlan.class);

    /** In the source's record: the generation with which the target arrived, below which it has been set back. */
    static final String ARRIVAL = "arrival";

    private static final String ANOTHER_PREFIX =
            "Add a new tag with another name and prefix instead, without moved-from.";

    private static final String FINISH_FIRST =
            " First finish that move, by starting a node with the configuration that began it.";

    final Registry.Surveyed target;
    final TagPlace to;
    final TagPlace from;
    final OpenStore sourceStore;

    /** Whether the tag goes on in the source's own rows, so that no counter is read or raised. */
    final boolean keepsRows;

    /** The formats that the tag has had in either place. */
    final FormatHistory past;

    /** As it was before the move began. */
    final TagRecord sourceRecord;

    private final TagSpec source;
    private final Recovery sourceCounters;

    private MovePlan(
            Registry.Surveyed target,
            @Nullable TagRecord own,
            OpenStore sourceStore,
            TagSpec source,
            TagRecord sourceRecord) {
        this.target = target;
        this.to = target.spec().place();
        this.from = source.place();
        this.sourceStore = sourceStore;
        this.source = source;
        this.sourceRecord = sourceRecord;
        this.sourceCounters =
                source.strategy().setup(source.settings(), sourceStore).recovery();
        this.keepsRows = target.spec().strategy().keepsRowsWhenRenamed()
                && from.store().equals(to.store())
                && sourceRecord.settings().countsLike(target.found().own());
        this.past = pastWith(own, sourceRecord);
    }

    /** Refuses what the configuration alone shows to be wrong. */
    static void requireDistinct(List<TagSpec> specs) {
        Map<TagPlace, String> claimed = new HashMap<>();
        specs.forEach(spec -> claimed.put(
                spec.place(), "this node still lists it, so the moves would make a circle or fence a tag in use"));
        for (TagSpec spec : specs) {
            TagPlace from = spec.movedFrom();
            String obstacle = from == null
                    ? null
                    : from.equals(spec.place())
                            ? "that is the tag itself"
                            : claimed.putIfAbsent(from, "tag " + quote(spec.tag()) + " continues it too");
            if (from != null && obstacle != null) {
                throw refusal(
                        spec.place(),
                        from,
                        obstacle,
                        "Name the store and the tag that it had before, and list each counter once. For a second counter, add a new tag with another name and prefix.");
            }
        }
    }

    /** The move that a tag is due for, checked without writing; null if there is none, or it is done. */
    static @Nullable MovePlan survey(Registry.Surveyed tag, StoreOpener stores, RecordedSpecs recorded) {
        TagPlace to = tag.spec().place();
        TagPlace from = tag.spec().movedFrom();
        TagRecord surveyed = tag.found().record();
        if (from == null) {
            Optional.ofNullable(surveyed).ifPresent(TagRecord::requireInPlace);
            return null;
        }
        if (isDone(surveyed, from)) {
            return null;
        }
        OpenStore store = stores.get(from.store(), property(to.tag(), "moved-from"));
        // The source first: a move that another node makes meanwhile shows in the target no later.
        TagRecord source = record(store, from);
        TagRecord own = record(tag.store(), to);
        if (isDone(own, from)) {
            tag.registration().forget();
            return null;
        }
        if (source == null) {
            throw refusal(
                    to,
                    from,
                    "that store has no record of such a tag",
                    "Check the spelling; names are case-sensitive. If the store was restored, name the tag that the backup has, or else add a new tag with another name and prefix.");
        }
        if (source.settings().isSnowflake()) {
            throw refusal(to, from, "that one is a snowflake tag, which has no counter to go on from", ANOTHER_PREFIX);
        }
        MovePlan move = new MovePlan(tag, own, store, recorded.outlineOf(from.store(), source), source);
        if (own != null && !own.isFenced() && source.names(TagRecord.MOVING_FROM, to)) {
            throw move.refusal(
                    "the move to that place was never finished, so the tag is still here",
                    "Remove " + property(to.tag(), "moved-from") + ".");
        }
        move.requireMayArrive(own);
        move.requireMayLeave(source);
        move.requireNeitherSetBack(own, source);
        move.requireContinuable(source);
        move.requireOwnCounters(own);
        move.requireSameOrApart(move.past);
        move.warnOfEqualLongs();
        move.floors(source, false);
        return move;
    }

    static @Nullable TagRecord record(OpenStore store, TagPlace place) {
        return store.atStartUp(
                        "read the record of tag " + quote(place.tag()),
                        () -> Optional.ofNullable(store.records().record(place.tag())))
                .orElse(null);
    }

    static boolean isDone(@Nullable TagRecord target, TagPlace from) {
        return target != null && !target.isFenced() && target.names(TagRecord.MOVED_FROM, from);
    }

    private static boolean isFencedToward(TagRecord record, TagPlace other) {
        return record.names(TagRecord.MOVED_TO, other) || record.names(TagRecord.MOVING_FROM, other);
    }

    void requireMayArrive(@Nullable TagRecord own) {
        if (own != null && !own.isFenced()) {
            throw refusal(
                    "it is in use here already",
                    "Without the property it would go on from this counter, and could repeat that one's IDs. Continue under a new name, add a new tag with another name and prefix, or raise this counter above that one first.");
        }
        if (own != null && !isFencedToward(own, from)) {
            throw refusal("it has left this place for another", own.whereItWent() + " Continue under a new name.");
        }
    }

    void requireMayLeave(TagRecord record) {
        if (record.isFenced() && !isFencedToward(record, to)) {
            throw refusal(
                    "that one is no longer there",
                    record.whereItWent()
                            + (record.notes().containsKey(TagRecord.MOVED_TO)
                                    ? " Name its present place. If that place names this one in turn, a store was restored: add a new tag with another name and prefix, without moved-from."
                                    : FINISH_FIRST));
        }
        if (!record.isFenced() && record.mark() != null) {
            throw refusal("that one is stopped, so its counter can't be trusted", "Resume it first.");
        }
    }

    /** A place that the tag has left is a witness that it has arrived in the other. */
    private void requireNeitherSetBack(@Nullable TagRecord own, TagRecord source) {
        if (hasForgottenArrival(own, source)) {
            throw refusal(
                    "it has moved here before, and this store has no record of that",
                    "This node may be pointed at the wrong place. If the store was restored, add a new tag with another prefix, or one that starts above the highest number in your own data.");
        }
        if (own != null && hasForgottenArrival(source, own)) {
            throw refusal(
                    "it has moved there from here, and that store has no record of that, so its counter may be set back",
                    "This node may be pointed at the wrong place. If that store was restored, add a new tag with another name and prefix, without moved-from. If the tag has been mended and in use there since, move it under a new name.");
        }
    }

    private static boolean hasForgottenArrival(@Nullable TagRecord place, TagRecord left) {
        String arrival = left.notes().get(ARRIVAL);
        return arrival != null && (place == null || place.generation() < Long.parseLong(arrival));
    }

    private void requireContinuable(TagRecord record) {
        if (keepsRows && record.notes().containsKey(TagRecord.MOVING_FROM) && !record.namesItsRows()) {
            throw refusal("that one has no counters yet", record.whereItWent() + FINISH_FIRST);
        }
        if (keepsRows && record.hasScopeFormats() && !target.spec().strategy().scopeFormats()) {
            throw refusal(
                    "the scopes of that one have formats of their own",
                    "Set " + property(to.tag(), "scope-formats") + " to true.");
        }
        if (!keepsRows
                && !(record.settings().hasOneCounterAPeriod()
                        && target.found().own().hasOneCounterAPeriod())) {
            throw refusal(
                    "a gapless series or one with a scope goes on only as a series with the same reset, scope and gapless",
                    "Make those equal. Or add a new tag with another name and prefix, without moved-from.");
        }
    }

    /**
     * A tag that comes back goes on above the source's counters. Those lack its earlier numbers if the source was never
     * opened, or has shorter periods, and then the counters that it left behind must still be here.
     */
    private void requireOwnCounters(@Nullable TagRecord own) {
        boolean sourceHasAll = !sourceRecord.notes().containsKey(TagRecord.MOVING_FROM)
                && source.settings().reset().spans(target.spec().settings().reset());
        if (own == null || keepsRows || sourceHasAll) {
            return;
        }
        Recovery counters = target.registration().setup().recovery();
        SortedMap<LocalDate, Long> highest = target.store()
                .atStartUp("read the counters of tag " + quote(to.tag()), () -> counters.highestStored(own, false));
        if (isLost(own, highest, target.spec().settings().reset().periodOf(today()))) {
            throw refusal(
                    "the counter that it left here is missing, and that one does not have its numbers",
                    "Restore that counter, or add a new tag with another name and prefix, without moved-from.");
        }
    }

    private static boolean isLost(TagRecord record, SortedMap<LocalDate, Long> highest, LocalDate current) {
        return highest.isEmpty() || (record.hasOpened(current) && !highest.containsKey(current));
    }

    /**
     * The target's own formats are those of an earlier stay in its place. The source's stay below the new counters if
     * each of its periods lies within one of the target's.
     */
    FormatHistory pastWith(@Nullable TagRecord own, TagRecord sourceRecord) {
        IdFormat format = target.found().format();
        FormatHistory earlier = own != null ? FormatHistory.before(own, format) : new FormatHistory(to.tag(), Map.of());
        return earlier.and(
                FormatHistory.before(sourceRecord, format),
                format.reset().spans(source.settings().reset()));
    }

    void requireSameOrApart(FormatHistory history) {
        rule().collisionIn(history).ifPresent(former -> {
            throw refusal(
                    "its format could still give equal IDs to the former " + former.shape() + ", which resets "
                            + former.reset(),
                    "Keep the date and the reset, or " + FormatRule.howToKeepApartFrom(former)
                            + ". A width that gives IDs of another length works too.");
        });
    }

    private void warnOfEqualLongs() {
        rule().collisionAsLongIn(past)
                .ifPresent(former -> LOG.warn("Only prefixes and leading zeros keep the IDs of tag " + quote(to.tag())
                        + " apart from the former " + former.shape()
                        + ". Use them as strings: nextLong and numeric fields leave those out, and could repeat."));
    }

    private FormatRule rule() {
        return new FormatRule(target.found().format(), target.spec().strategy().numbersOtherDays());
    }

    /** The source's highest numbers, by the day that names the target's period. */
    SortedMap<LocalDate, Long> floors(TagRecord record, boolean seal) {
        SortedMap<LocalDate, Long> floors = new TreeMap<>();
        if (keepsRows) {
            return floors;
        }
        SortedMap<LocalDate, Long> highest = sourceStore.atStartUp(
                "read the counters of tag " + quote(from.tag()), () -> sourceCounters.highestStored(record, seal));
        LocalDate today = today();
        LocalDate current = source.settings().reset().periodOf(today);
        if (isLost(record, highest, current)) {
            throw refusal(
                    "its counter is missing",
                    "This node may be pointed at the wrong place: check its tables and key prefix. If the counter is really lost, "
                            + (record.isFenced()
                                    ? "add a new tag with another name and prefix."
                                    : "resume that tag first."));
        }
        if (!seal
                && !record.isFenced()
                && source.strategy().numbersOtherDays()
                && highest.lastKey().isAfter(current)) {
            throw refusal(
                    "that one has numbered documents"
                            + source.settings().reset().during(highest.lastKey()) + ", which has not begun",
                    ANOTHER_PREFIX);
        }
        IdFormat format = target.found().format();
        long most = Math.min(
                format.maxNumber(),
                target.registration().setup().store().ceiling(false).highest());
        highest.forEach((period, number) -> {
            LocalDate day = current.equals(period) ? today : period;
            if (!seal && number > most && !day.isBefore(today)) {
                throw refusal(
                        "that one has reached " + grouped(number) + ", and the most here is " + grouped(most),
                        "Raise " + format.names().width() + ", or widen the counter's column.");
            }
            // A series skips for a restore only when it creates a row that the backup lacked.
            boolean skips = number == 0 && record.mayHaveLostRowsOf(period);
            floors.put(
                    day,
                    Math.min(
                            most,
                            skips ? Capacity.afterRestore(source.settings().start() - 1, most) : number));
        });
        return floors;
    }

    /**
     * The first day whose counter the floors are sure to have. A tag that numbers only today is mended only from today on,
     * so its earlier counters are in doubt once anything but this fence has raised its generation.
     */
    LocalDate firstDayKnown(TagRecord fenced, SortedMap<LocalDate, Long> floors) {
        boolean inDoubt = !source.strategy().numbersOtherDays()
                && target.spec().strategy().numbersOtherDays()
                && fenced.generation() > 1;
        return inDoubt ? today() : floors.firstKey();
    }

    private LocalDate today() {
        return TagClock.of(target.spec().settings(), target.store().executor()).today();
    }

    SetupException refusal(String obstacle, String fix) {
        return refusal(to, from, obstacle, fix);
    }

    static SetupException refusal(TagPlace to, TagPlace from, String obstacle, String fix) {
        return new SetupException(
                property(to.tag(), "moved-from") + " says that tag " + quote(to.tag()) + " continues " + from.inWords()
                        + ", but " + obstacle + ".",
                fix);
    }
}
