package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tag's state record: what lets a new process know the past.
 *
 * @param newest the latest period whose counter has been created, and {@code previous} the one before it
 * @param generation rises with each stop and move, so that a node that missed one still drops what it holds
 * @param notes the details that are no settings, by name: the formats, the cause of a stop, a move
 */
public record TagRecord(
        String tag,
        RecordedSettings settings,
        @Nullable LocalDate newest,
        @Nullable LocalDate previous,
        @Nullable StopMark mark,
        long generation,
        Map<String, String> notes) {

    /** The place of the tag that continues this one, which reserves nothing more. */
    public static final String MOVED_TO = "moved-to";

    /** The place of the tag that this one is about to continue. It reserves nothing yet. */
    public static final String MOVING_FROM = "moving-from";

    /** The place of the tag that this one continues. Notes {@code moved-from.<n>} have the places before that. */
    public static final String MOVED_FROM = "moved-from";

    /** How many moves have led to this record. Of two places that both claim a tag, the one with fewer was restored. */
    public static final String MOVES = "moves";

    /** Set with a fence that a restore had undone. What nodes have reserved since then must be dropped. */
    public static final String FENCED_AGAIN = "fenced-again";

    /** The tag under whose name a renamed series has its rows. */
    public static final String ROWS = "rows";

    /** The table that holds the tag's counters. */
    public static final String TABLE = "table";

    /** A random name by which a remote client tells this tag's counters from those in another database. */
    public static final String COUNTER_ID = "counter-id";

    /** Set from the record's creation until the application's rows have been compared with the counter. */
    public static final String ROWS_UNCHECKED = "rows-unchecked";

    /** Begins the name of every note on a restore. */
    public static final String RESTORED = "restored";

    /** The day of the latest restore. A series may have lost whole rows of the periods up to it. */
    public static final String RESTORED_ON = RESTORED + ".on";

    /** The day and the number from which a restore has skipped, until the application's rows have been compared with it. */
    public static final String RESTORED_FROM = RESTORED + ".from";

    /** The series' mark that a restore has cleared, until the application's rows have been compared with its counter. */
    public static final String RESTORED_MARK = RESTORED + ".mark";

    /** The table of the scopes' formats. Once it is set, a node without {@code scope-formats} may not issue. */
    public static final String SCOPE_FORMATS = "scope-formats";

    /** The scope of the stop mark, which has no column. */
    static final String STOP_SCOPE = "stop-scope";

    /** The first period whose counter is known to be right. A note {@code since.<period>} confirms one earlier period. */
    private static final String SINCE = "since";

    private static final String STOP = "stop";

    public static TagRecord of(String tag, RecordedSettings settings) {
        return new TagRecord(tag, settings, null, null, null, 0, Map.of());
    }

    /** The oldest stored format whose releases can do no harm with the tag. */
    public int version() {
        if (notes.containsKey(ROWS) || hasScopeFormats()) {
            return 3;
        }
        return settings.fixed().isEmpty() && !isFenced() && !notes.containsKey(MOVED_FROM) ? 1 : 2;
    }

    /** Refuses a node whose settings would count in another way. */
    public TagRecord requireSameCounting(RecordedSettings node) {
        settings.requireSameCounting(tag, node);
        return this;
    }

    /** A node that watched the rows of another record would find them lost, and stop the tag for all, again and again. */
    public TagRecord requireSameRows(TagRecord known) {
        if (!storedAs().equals(known.storedAs())) {
            throw new SetupException(
                    "Tag " + quote(tag) + " now continues the counters of " + quote(storedAs())
                            + ", but this node was started with those of " + quote(known.storedAs()) + ".",
                    "Restart this node.");
        }
        return this;
    }

    TagRecord withSettings(RecordedSettings other) {
        return new TagRecord(tag, other, newest, previous, mark, generation, notes);
    }

    /** With a period counted among those opened, of which the two newest are kept. */
    public TagRecord withPeriod(@Nullable LocalDate period) {
        if (period == null || hasOpened(period)) {
            return this;
        }
        List<LocalDate> periods = Stream.of(period, newest, previous)
                .filter(Objects::nonNull)
                .sorted(Comparator.reverseOrder())
                .toList();
        return new TagRecord(
                tag, settings, periods.get(0), periods.size() > 1 ? periods.get(1) : null, mark, generation, notes);
    }

    /** A restored record may have forgotten periods; a counter must not be created for them again. */
    public TagRecord withPeriodsOf(TagRecord earlier) {
        return withPeriod(earlier.newest).withPeriod(earlier.previous);
    }

    public boolean hasOpened(LocalDate period) {
        return period.equals(newest) || period.equals(previous);
    }

    /** Whether no counter has ever been created for this period or a later one. */
    public boolean isNew(LocalDate period) {
        return newest == null || period.isAfter(newest);
    }

    /** The period from which on the counters are known to be right. A move carries over only the latest ones. */
    public LocalDate since() {
        String since = notes.get(SINCE);
        return since == null ? LocalDate.MIN : LocalDate.parse(since);
    }

    /** With the counters of all periods before this one in doubt. */
    public TagRecord withSince(LocalDate period) {
        return withoutNotes(SINCE).withNote(SINCE, (period.isAfter(since()) ? period : since()).toString());
    }

    /** As a renamed series that goes on in another record's rows, with all that the other knows of them. */
    public TagRecord withRowsOf(TagRecord other) {
        return withNote(ROWS, other.storedAs().equals(tag) ? null : other.storedAs())
                .withNote(TABLE, other.notes.get(TABLE))
                .withPeriodsOf(other)
                .withRestoresOf(other)
                .withoutNotes(SINCE)
                .withNotes(all -> {
                    all.putAll(other.notesLike(SINCE));
                    all.putAll(other.notesLike(SCOPE_FORMATS));
                });
    }

    /** False for a series' record of format 2, whose counters lie under its own name only if its move was finished. */
    public boolean namesItsRows() {
        return notes.containsKey(ROWS) || notes.containsKey(TABLE);
    }

    /** With the restores that another record has seen to. */
    public TagRecord withRestoresOf(TagRecord other) {
        return withNotes(all -> all.putAll(other.notesLike(RESTORED)));
    }

    /** Whether a restore may have taken whole rows of this period from a series, so that a new one begins after the skip. */
    public boolean mayHaveLostRowsOf(LocalDate period) {
        String day = notes.get(RESTORED_ON);
        return day != null && !period.isAfter(LocalDate.parse(day));
    }

    /** With nothing left that waits for the data check. */
    public TagRecord withRowsChecked() {
        return withNote(ROWS_UNCHECKED, null).withNote(RESTORED_FROM, null).withNote(RESTORED_MARK, null);
    }

    public boolean hasScopeFormats() {
        return notes.containsKey(SCOPE_FORMATS);
    }

    public boolean mayReserveIn(LocalDate period) {
        return !period.isBefore(since()) || notes.containsKey(SINCE + "." + period);
    }

    /** With this period's counter set by an operator, so that it may be used though it lies before {@link #since}. */
    public TagRecord withConfirmed(LocalDate period) {
        return mayReserveIn(period) ? this : withNote(SINCE + "." + period, "confirmed");
    }

    public TagRecord withMark(@Nullable StopMark mark, long generation) {
        return new TagRecord(tag, settings, newest, previous, mark, generation, notes)
                .withNote(STOP_SCOPE, mark == null || mark.scope().isEmpty() ? null : mark.scope());
    }

    /** The note names its generation, since an operator who clears the mark leaves the note behind. */
    public TagRecord withStopCause(String what) {
        return withNote(STOP, generation + ": " + what);
    }

    /** The mark with its cause; null if there is none. */
    public @Nullable Loss stop() {
        String note = notes.getOrDefault(STOP, "");
        String head = generation + ": ";
        return mark == null ? null : new Loss(mark, true, note.startsWith(head) ? note.substring(head.length()) : "");
    }

    /** With a note set, or removed by null. */
    public TagRecord withNote(String name, @Nullable String value) {
        return withNotes(all -> all.compute(name, (same, earlier) -> value));
    }

    /** The note of this name, and those named {@code <name>.<anything>}. */
    SortedMap<String, String> notesLike(String name) {
        SortedMap<String, String> like = new TreeMap<>(notes);
        like.keySet().removeIf(other -> !other.equals(name) && !other.startsWith(name + "."));
        return like;
    }

    TagRecord withoutNotes(String name) {
        return withNotes(all -> all.keySet().removeAll(notesLike(name).keySet()));
    }

    private TagRecord withNotes(Consumer<Map<String, String>> change) {
        Map<String, String> next = new TreeMap<>(notes);
        change.accept(next);
        return new TagRecord(tag, settings, newest, previous, mark, generation, next);
    }

    /** The tag under whose name the counters are stored. */
    public String storedAs() {
        return notes.getOrDefault(ROWS, tag);
    }

    /** Whether one of the notes on moves names that place. */
    public boolean names(String note, TagPlace place) {
        return place.toString().equals(notes.get(note));
    }

    /** Every place that the tag has left, as far as its moves were recorded. */
    public List<TagPlace> formerPlaces() {
        return notesLike(MOVED_FROM).values().stream().map(TagPlace::parse).toList();
    }

    /** As the record at {@code here} that continues the one at {@code from}. */
    public TagRecord withMoveFrom(TagPlace from, TagRecord source, TagPlace here) {
        List<TagPlace> earlier = Stream.concat(formerPlaces().stream(), source.formerPlaces().stream())
                .filter(place -> !place.equals(from) && !place.equals(here))
                .distinct()
                .toList();
        TagRecord next = withoutNotes(MOVED_FROM).withNote(MOVED_FROM, from.toString());
        for (int i = 0; i < earlier.size(); i++) {
            next = next.withNote(MOVED_FROM + "." + (i + 1), earlier.get(i).toString());
        }
        return next;
    }

    /** A move that format 2 recorded has no count. */
    public long moves() {
        return Long.parseLong(notes.getOrDefault(MOVES, notes.containsKey(MOVED_FROM) ? "1" : "0"));
    }

    /** Whether a move keeps the tag from reserving. */
    public boolean isFenced() {
        return notes.containsKey(MOVED_TO) || notes.containsKey(MOVING_FROM);
    }

    /** Whether this record is from before a move that {@code known} has seen, as a restored backup is. */
    public boolean predatesMoveOf(TagRecord known) {
        return (isFenced() && generation < known.generation) || moves() < known.moves();
    }

    /** For a fenced record, as a sentence. */
    public String whereItWent() {
        String to = notes.get(MOVED_TO);
        return to != null
                ? "Tag " + quote(tag) + " has moved to " + TagPlace.parse(to).inWords() + "."
                : "The move of tag " + quote(tag) + " from "
                        + TagPlace.parse(notes.getOrDefault(MOVING_FROM, "")).inWords() + " is not finished.";
    }

    /** What to throw for a node that names another table than the record does, which lacks the tag's rows. */
    public SetupException inAnotherTable(@Nullable String table, String property) {
        return new SetupException(
                "Tag " + quote(tag) + " is in use with the table " + notes.get(TABLE) + ", but this node has " + table
                        + ", which lacks its counter.",
                "Correct id-starter.jdbc." + property + ", or copy the tag's rows while no node runs.");
    }

    public TagRecord requireInPlace() {
        if (isFenced()) {
            throw new SetupException(
                    whereItWent() + " Its counter here reserves nothing.",
                    notes.containsKey(MOVED_TO)
                            ? "Configure the tag in its new place. To move it back, name that place in "
                                    + property(tag, "moved-from") + "."
                            : "Start a node that names that place in " + property(tag, "moved-from") + ".");
        }
        return this;
    }
}
