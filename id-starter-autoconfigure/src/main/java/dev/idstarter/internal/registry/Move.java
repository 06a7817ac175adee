package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static java.util.stream.Collectors.joining;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Counters;
import dev.idstarter.internal.engine.Mark;
import dev.idstarter.internal.engine.Place;
import dev.idstarter.internal.engine.RecordStore;
import dev.idstarter.internal.engine.Shape;
import dev.idstarter.internal.engine.Store;
import dev.idstarter.internal.engine.TagClock;
import dev.idstarter.internal.engine.TagRecord;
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
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Lets a tag continue another: in another store, under another name, or both.
 *
 * <p>Invariant: the target's record is fenced as arriving before the source's is fenced, the source's counters are read
 * after that, and the target is opened only if its record still has the count of stops with which it arrived. Every fence
 * raises that count. So of two places at most one reserves, however moves in either direction race or are cut short, and
 * it begins above all that the other has given out.
 */
final class Move {

    private static final Log LOG = LogFactory.getLog(Move.class);

    /** A fence is also a stop mark, so that a reservation is declined by the record's own row. */
    private static final Mark FENCE = new Mark(LocalDate.EPOCH, 0);

    private final Registry.Surveyed target;
    private final Place to;
    private final Place from;
    private final Store sourceStore;
    private final TagSpec source;
    private final Counters<?> sourceCounters;

    private Move(Registry.Surveyed target, Store sourceStore, TagSpec source) {
        this.target = target;
        this.to = target.spec().place();
        this.from = source.place();
        this.sourceStore = sourceStore;
        this.source = source;
        this.sourceCounters = source.strategy().counters(source.settings(), sourceStore);
    }

    /** Refuses what the configuration alone shows to be wrong. */
    static void requireDistinct(List<TagSpec> specs) {
        Map<Place, String> claimed = new HashMap<>();
        specs.forEach(spec -> claimed.put(
                spec.place(), "this node still lists it, so the moves would make a circle or fence a tag in use"));
        for (TagSpec spec : specs) {
            Place from = spec.movedFrom();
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
    static @Nullable Move survey(Registry.Surveyed tag, Stores stores, RecordedSpecs recorded) {
        Place to = tag.spec().place();
        Place from = tag.spec().movedFrom();
        TagRecord surveyed = tag.found().record();
        if (from == null) {
            Optional.ofNullable(surveyed).ifPresent(TagRecord::requireInPlace);
            return null;
        }
        if (isDone(surveyed, from)) {
            return null;
        }
        String neededBy = property(to.tag(), "moved-from");
        Store store = stores.get(from.store(), neededBy);
        if (!store.records().isShared() || !tag.store().records().isShared()) {
            throw refusal(to, from, "one of the stores keeps no records", "Remove it, and set the counter yourself.");
        }
        tag.store().records().requireDetails(neededBy);
        // The source first: a move that another node makes meanwhile shows in the target no later.
        TagRecord source = record(store, from);
        TagRecord own = record(tag.store(), to);
        if (isDone(own, from)) {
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
        Move move = new Move(tag, store, recorded.outlineOf(from.store(), source));
        move.requireMayArrive(own);
        move.requireMayLeave(source);
        move.requireContinuable(source);
        if (own == null && source.notes().containsKey(TagRecord.MOVED_TO)) {
            throw move.refusal(
                    "it has moved here before, and the record of that is missing",
                    "This node may be pointed at the wrong place. If the counter is really lost, set it above the highest"
                            + " number in your own data, and set " + neededBy + ".store to none.");
        }
        move.requireSameOrApart(source);
        move.floors(source, false);
        return move;
    }

    private static @Nullable TagRecord record(Store store, Place place) {
        return store.atStartUp(
                        "read the record of tag " + quote(place.tag()),
                        () -> Optional.ofNullable(store.records().record(place.tag())))
                .orElse(null);
    }

    private static boolean isDone(@Nullable TagRecord target, Place from) {
        return target != null && !target.isFenced() && names(target, TagRecord.MOVED_FROM, from);
    }

    private static boolean names(TagRecord record, String note, Place place) {
        return place.toString().equals(record.notes().get(note));
    }

    private static boolean isFencedToward(TagRecord record, Place other) {
        return names(record, TagRecord.MOVED_TO, other) || names(record, TagRecord.MOVING_FROM, other);
    }

    private void requireMayArrive(@Nullable TagRecord own) {
        if (own != null && !own.isFenced()) {
            throw refusal("it is in use here already", "Remove the property, or continue under a new name.");
        }
        if (own != null && !isFencedToward(own, from)) {
            own.requireInPlace();
        }
    }

    private void requireMayLeave(TagRecord record) {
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
        Shape before = record.shape();
        Shape after = Shape.of(before.strategy(), format, 0);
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
    }

    /** The source's highest numbers, by the day that names the target's period. */
    private SortedMap<LocalDate, Long> floors(TagRecord record, boolean seal) {
        SortedMap<LocalDate, Long> highest = sourceStore.atStartUp(
                "read the counters of tag " + quote(from.tag()), () -> sourceCounters.highestStored(record, seal));
        TagClock clock = target.spec().settings().clock(target.store().link());
        LocalDate today = clock.today();
        long most = Math.min(
                target.found().format().maxNumber(),
                target.admission().counters().store().ceiling(false).highest());
        SortedMap<LocalDate, Long> floors = new TreeMap<>();
        highest.forEach((period, number) -> {
            LocalDate day = source.settings().reset().periodOf(today).equals(period) ? today : period;
            if (!seal && number > most && !day.isBefore(today)) {
                throw refusal(
                        "that one has reached " + grouped(number) + ", and the most here is " + grouped(most),
                        "Raise " + property(to.tag(), "digits") + ", or widen the counter's column.");
            }
            floors.put(day, Math.min(most, number));
        });
        return floors;
    }

    /** Each step is safe to repeat, to race and to interrupt. */
    void run() {
        Store store = target.store();
        String purpose = "move tag " + quote(to.tag());
        TagRecord arrived = store.atStartUp(
                purpose, () -> target.admission().enter(null, this::arriving).record());
        if (arrived.isFenced()) {
            TagRecord fenced = fence(arrived.stops());
            if (fenced != null) {
                SortedMap<LocalDate, Long> floors = floors(fenced, true);
                store.atStartUp(purpose, () -> {
                    floors.forEach(target.admission().counters()::raise);
                    return open(arrived.stops(), fenced, floors);
                });
                LOG.info("Tag " + quote(to.tag()) + " continues " + from.inWords() + ", which is now fenced."
                        + floors.entrySet().stream()
                                .map(floor -> " It goes on above " + grouped(floor.getValue())
                                        + reset().during(reset().periodOf(floor.getKey())) + ".")
                                .collect(joining()));
            }
        }
        target.admission().forget();
    }

    private Reset reset() {
        return target.spec().settings().reset();
    }

    private TagRecord arriving(@Nullable TagRecord found, TagRecord next) {
        if (isDone(found, from) || names(next, TagRecord.MOVING_FROM, from)) {
            return next;
        }
        requireMayArrive(found);
        return next.noting(TagRecord.MOVED_TO, null)
                .noting(TagRecord.MOVING_FROM, from.toString())
                .marked(FENCE, next.stops() + 1);
    }

    /** Returns the source's fenced record; null if another node has finished the move. */
    private @Nullable TagRecord fence(long arrival) {
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            TagRecord found = record(sourceStore, from);
            // After the source, so that a node which was paused here can't fence a tag that has moved back since.
            if (!isStillArriving(record(target.store(), to), arrival)) {
                return null;
            }
            if (found == null) {
                throw refusal("its record has gone", "Restore it, and start again.");
            }
            if (names(found, TagRecord.MOVED_TO, to)) {
                return found;
            }
            requireMayLeave(found);
            TagRecord next = found.noting(TagRecord.MOVING_FROM, null)
                    .noting(TagRecord.MOVED_TO, to.toString())
                    .marked(FENCE, found.stops() + 1);
            if (sourceStore.atStartUp(
                    "fence tag " + quote(from.tag()),
                    () -> sourceStore.records().replace(found, next))) {
                return next;
            }
        }
        throw TagRecord.declined(from.tag());
    }

    private boolean isStillArriving(@Nullable TagRecord own, long arrival) {
        if (isDone(own, from)) {
            return false;
        }
        if (own == null || own.stops() != arrival) {
            throw refusal("another node is moving it elsewhere", "Give all nodes the same configuration.");
        }
        return true;
    }

    private boolean open(long arrival, TagRecord fenced, SortedMap<LocalDate, Long> floors) {
        RecordStore records = target.store().records();
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            TagRecord own = records.record(to.tag());
            if (!isStillArriving(own, arrival) || own == null) {
                return true;
            }
            TagRecord next = own;
            for (String prefix : fenced.prefixes()) {
                next = next.withPrefix(prefix);
            }
            next = next.withPrefix(target.found().format().prefix())
                    .noting(TagRecord.MOVING_FROM, null)
                    .noting(TagRecord.MOVED_FROM, from.toString())
                    .marked(null, arrival + 1);
            if (!floors.isEmpty()) {
                next = next.noting(
                        TagRecord.SINCE, reset().periodOf(floors.firstKey()).toString());
            }
            if (records.replace(own, next)) {
                return true;
            }
        }
        throw TagRecord.declined(to.tag());
    }

    private SetupException refusal(String obstacle, String fix) {
        return refusal(to, from, obstacle, fix);
    }

    private static SetupException refusal(Place to, Place from, String obstacle, String fix) {
        return new SetupException(
                property(to.tag(), "moved-from") + " says that tag " + quote(to.tag()) + " continues " + from.inWords()
                        + ", but " + obstacle + ".",
                fix);
    }
}
