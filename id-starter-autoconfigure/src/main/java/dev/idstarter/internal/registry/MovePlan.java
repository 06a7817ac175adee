package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Counters;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.RecordedFormat;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A move that a tag is due for, and what forbids one. Nothing here writes before the source is fenced. */
final class MovePlan {

    private static final Log LOG = LogFactory.getLog(MovePlan.class);

    /** In the source's record: the count of stops with which the target arrived, below which it has been set back. */
    static final String ARRIVAL = "arrival";

    final Registry.Surveyed target;
    final TagPlace to;
    final TagPlace from;
    final OpenStore sourceStore;
    private final TagSpec source;
    private final Counters<?> sourceCounters;

    private MovePlan(Registry.Surveyed target, OpenStore sourceStore, TagSpec source) {
        this.target = target;
        this.to = target.spec().place();
        this.from = source.place();
        this.sourceStore = sourceStore;
        this.source = source;
        this.sourceCounters = source.strategy().counters(source.settings(), sourceStore);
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
                        "Name the store and the tag that it had before, and list each counter once.");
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
        String neededBy = property(to.tag(), "moved-from");
        OpenStore store = stores.get(from.store(), neededBy);
        if (!store.records().isShared() || !tag.store().records().isShared()) {
            throw refusal(
                    to,
                    from,
                    "one of the stores is custom, and keeps no state records",
                    "Remove moved-from, and raise the new counter above the old one yourself.");
        }
        tag.store().records().requireDetails(neededBy);
        // The source first: a move that another node makes meanwhile shows in the target no later.
        TagRecord source = record(store, from);
        TagRecord own = record(tag.store(), to);
        if (isDone(own, from)) {
            tag.admission().forget();
            return null;
        }
        if (source == null) {
            throw refusal(
                    to,
                    from,
                    "that store has no record of such a tag",
                    "Check the spelling; names are case-sensitive.");
        }
        store.records().requireDetails(neededBy);
        MovePlan move = new MovePlan(tag, store, recorded.outlineOf(from.store(), source));
        move.requireMayArrive(own);
        move.requireMayLeave(source);
        String arrival = source.notes().get(ARRIVAL);
        if (arrival != null && (own == null || own.generation() < Long.parseLong(arrival))) {
            throw move.refusal(
                    "it has moved here before, and this store has no record of that",
                    "This node may be pointed at the wrong place. If the store was restored, make a new tag that starts above the highest number in your own data.");
        }
        move.requireContinuable(source);
        move.requireSameOrApart(source);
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
        return target != null && !target.isFenced() && names(target, TagRecord.MOVED_FROM, from);
    }

    static boolean names(TagRecord record, String note, TagPlace place) {
        return place.toString().equals(record.notes().get(note));
    }

    private static boolean isFencedToward(TagRecord record, TagPlace other) {
        return names(record, TagRecord.MOVED_TO, other) || names(record, TagRecord.MOVING_FROM, other);
    }

    void requireMayArrive(@Nullable TagRecord own) {
        if (own != null && !own.isFenced()) {
            throw refusal(
                    "it is in use here already",
                    "Without the property it would go on from this counter, and could repeat that one's IDs. Continue under a new name, or raise this counter above that one first.");
        }
        if (own != null && !isFencedToward(own, from)) {
            throw refusal("it has left this place for another", own.whereItWent() + " Continue under a new name.");
        }
    }

    void requireMayLeave(TagRecord record) {
        if (record.isFenced() && !isFencedToward(record, to)) {
            throw refusal("that one is no longer there", record.whereItWent() + " Name its present place.");
        }
        if (!record.isFenced() && record.mark() != null) {
            throw refusal("that one is stopped, so its counter can't be trusted", "Resume it first.");
        }
    }

    private void requireContinuable(TagRecord record) {
        Optional<String> whyNot = sourceStore.atStartUp(
                "read the counters of tag " + quote(from.tag()),
                () -> Optional.ofNullable(sourceCounters.whyNotContinued(record)));
        if (whyNot.isPresent()) {
            throw refusal(whyNot.get(), "Remove the property, and give the new tag another prefix.");
        }
    }

    /** Higher numbers keep IDs apart only where both tags print a number alike, and no period begins again sooner. */
    private void requireSameOrApart(TagRecord record) {
        IdFormat format = target.found().format();
        RecordedSettings before = record.shape();
        RecordedSettings after = RecordedSettings.of(before.strategy(), format, 0);
        Reset old = source.settings().reset();
        Map<String, String> ofFormat = new HashMap<>(before.fixed());
        ofFormat.keySet().retainAll(RecordedFormat.NAMES);
        boolean mayWiden = !format.isScrambled() && !target.spec().strategy().numbersOtherDays();
        boolean alike = before.datePattern().equals(after.datePattern())
                && before.checkDigit().equals(after.checkDigit())
                && ofFormat.equals(after.fixed())
                && (format.reset() == old || (mayWiden && format.reset().spans(old)));
        List<String> prefixes = record.prefix() == null ? List.of(format.prefix()) : record.prefixes();
        if (prefixes.stream()
                .anyMatch(prefix -> format.whyNotAfter(prefix) != null
                        || (!(alike && prefix.equals(format.prefix()))
                                && before.outline(from.tag(), prefix).overlaps(format)))) {
            throw refusal(
                    "their formats differ and could still give equal IDs",
                    "Keep the date and the reset, or choose another prefix, or a width that gives IDs of another length.");
        }
        IdFormat bare = before.outline(from.tag(), "");
        if (!alike
                && bare.whyNotLong() == null
                && format.whyNotLong() == null
                && bare.overlaps(format.withPrefix(""))) {
            LOG.warn("Only their prefixes keep the IDs of tag " + quote(to.tag()) + " apart from those of "
                    + from.inWords()
                    + ". Use them as strings: nextLong and numeric fields leave the prefix out, and could repeat.");
        }
    }

    /** The source's highest numbers, by the day that names the target's period. */
    SortedMap<LocalDate, Long> floors(TagRecord record, boolean seal) {
        SortedMap<LocalDate, Long> highest = sourceStore.atStartUp(
                "read the counters of tag " + quote(from.tag()), () -> sourceCounters.highestStored(record, seal));
        TagClock clock = target.spec().settings().clock(target.store().executor());
        LocalDate today = clock.today();
        LocalDate current = source.settings().reset().periodOf(today);
        if ((highest.isEmpty() && record.shape().shards() > 0)
                || Stream.of(record.previous(), record.newest())
                        .anyMatch(period ->
                                period != null && !period.isBefore(current) && !highest.containsKey(period))) {
            throw refusal(
                    "its counter is missing",
                    "This node may be pointed at the wrong place: check its tables and key prefix. If the counter is really lost, resume that tag first.");
        }
        long most = Math.min(
                target.found().format().maxNumber(),
                target.admission().counters().store().ceiling(false).highest());
        SortedMap<LocalDate, Long> floors = new TreeMap<>();
        highest.forEach((period, number) -> {
            LocalDate day = current.equals(period) ? today : period;
            if (!seal && number > most && !day.isBefore(today)) {
                throw refusal(
                        "that one has reached " + grouped(number) + ", and the most here is " + grouped(most),
                        "Raise " + property(to.tag(), "digits") + ", or widen the counter's column.");
            }
            floors.put(day, Math.min(most, number));
        });
        return floors;
    }

    SetupException refusal(String obstacle, String fix) {
        return refusal(to, from, obstacle, fix);
    }

    private static SetupException refusal(TagPlace to, TagPlace from, String obstacle, String fix) {
        return new SetupException(
                property(to.tag(), "moved-from") + " says that tag " + quote(to.tag()) + " continues " + from.inWords()
                        + ", but " + obstacle + ".",
                fix);
    }
}
