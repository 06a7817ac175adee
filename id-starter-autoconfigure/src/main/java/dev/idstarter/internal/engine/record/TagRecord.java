package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tag's state record: what lets a new process know the past.
 *
 * @param newest the latest period whose counter has been created, and {@code previous} the one before it
 * @param generation how often the tag has been stopped or moved, so that a node that missed that still drops what it holds
 * @param notes by name: the prefixes, the cause of a stop, a move
 */
public record TagRecord(
        String tag,
        RecordedSettings shape,
        @Nullable LocalDate newest,
        @Nullable LocalDate previous,
        @Nullable StopMark mark,
        long generation,
        Map<String, String> notes) {

    /** How often a conditional write is tried in a row. One that the store always declines must not keep a thread. */
    public static final int MOST_TRIES = 10;

    /** The place of the tag that continues this one, which reserves nothing more. */
    public static final String MOVED_TO = "moved-to";

    /** The place of the tag that this one is about to continue. It reserves nothing yet. */
    public static final String MOVING_FROM = "moving-from";

    /** The place of the tag that this one continues. */
    public static final String MOVED_FROM = "moved-from";

    /** The first period in which a moved tag is known to stand above the one that it continues. */
    public static final String SINCE = "since";

    /** A random name by which a remote client tells this tag's counters from those in another database. */
    public static final String COUNTER_ID = "counter-id";

    /** The scope of the stop mark, which has no column. */
    static final String STOP_SCOPE = "stop-scope";

    private static final String PREFIX = "prefix";
    private static final String STOP = "stop";
    private static final Pattern QUOTES = Pattern.compile("^\"|\"$");

    public static TagRecord of(String tag, RecordedSettings shape) {
        return new TagRecord(tag, shape, null, null, null, 0, Map.of());
    }

    /** What to throw after {@link #MOST_TRIES}. */
    public static StoreUnavailableException declined(String tag) {
        return new StoreUnavailableException("The store has declined " + MOST_TRIES + " writes in a row for tag "
                + quote(tag) + ". If that lasts, look for a trigger or a hand edit on its counter or state record.");
    }

    /** 1 while a release that knows only that format can't do harm with the tag. */
    public int version() {
        return shape.fixed().isEmpty() && !isFenced() && !notes.containsKey(MOVED_FROM) ? 1 : 2;
    }

    /** This record as a node with these settings would leave it. Throws if the node's IDs could repeat earlier ones. */
    public TagRecord admitting(RecordedSettings node) {
        return new TagRecord(tag, shape.admitting(tag, node), newest, previous, mark, generation, notes);
    }

    /** The format with all the widths and prefixes that the tag has had. Refuses a prefix that could repeat their IDs. */
    public IdFormat accepting(IdFormat format) {
        IdFormat whole = format.withWidths(shape.firstDigits(), shape.digits());
        for (String former : prefixes()) {
            String whyNot = whole.whyNotAfter(former);
            if (whyNot != null) {
                throw new SetupException(
                        whyNot,
                        "Change the prefix in " + property(tag, "prefix") + ", or at the start of "
                                + property(tag, "format") + ".");
            }
        }
        return whole.withFormerPrefixes(prefixes());
    }

    /** Whether the tag, under a prefix that it has had, could have printed an ID of that format. */
    public boolean couldIssue(IdFormat other) {
        return prefixes().stream().anyMatch(prefix -> shape.outline(tag, prefix).overlaps(other));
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
                tag, shape, periods.get(0), periods.size() > 1 ? periods.get(1) : null, mark, generation, notes);
    }

    /** A restored record may have forgotten periods; a counter must not be created for them again. */
    public TagRecord withPastOf(TagRecord earlier) {
        return withPeriod(earlier.newest).withPeriod(earlier.previous);
    }

    public boolean hasOpened(LocalDate period) {
        return period.equals(newest) || period.equals(previous);
    }

    /** The earliest period in which the tag may reserve. */
    public LocalDate since() {
        String since = notes.get(SINCE);
        return since == null ? LocalDate.MIN : LocalDate.parse(since);
    }

    /** Whether no counter has ever been created for this period or a later one. */
    public boolean isNew(LocalDate period) {
        return newest == null || period.isAfter(newest);
    }

    public TagRecord withMark(@Nullable StopMark mark, long generation) {
        return new TagRecord(tag, shape, newest, previous, mark, generation, notes)
                .withNote(STOP_SCOPE, mark == null || mark.scope().isEmpty() ? null : mark.scope());
    }

    /** The note names its stop, since clearing the mark leaves it behind. */
    public TagRecord withStopCause(String what) {
        return withNote(STOP, generation + ": " + what);
    }

    /** The mark with its cause; null if there is none. */
    @Nullable
    public Loss stop() {
        String note = notes.getOrDefault(STOP, "");
        String head = generation + ": ";
        return mark == null ? null : new Loss(mark, true, note.startsWith(head) ? note.substring(head.length()) : "");
    }

    /** With a note set, or removed by null. */
    public TagRecord withNote(String name, @Nullable String value) {
        Map<String, String> next = new TreeMap<>(notes);
        next.compute(name, (same, earlier) -> value);
        return new TagRecord(tag, shape, newest, previous, mark, generation, next);
    }

    public TagRecord withoutNotes() {
        return new TagRecord(tag, shape, newest, previous, mark, generation, Map.of());
    }

    /** The prefix of the node that started last; null if none has recorded one. */
    public @Nullable String prefix() {
        String quoted = notes.get(PREFIX);
        return quoted == null ? null : unquoted(quoted);
    }

    /** Every prefix that has been recorded, the latest first. */
    public List<String> prefixes() {
        return new TreeMap<>(notes)
                .subMap(PREFIX, PREFIX + "/").values().stream()
                        .map(TagRecord::unquoted)
                        .distinct()
                        .toList();
    }

    /** Prefixes are stored in quotes, since an empty value is none. */
    public TagRecord withPrefix(String prefix) {
        String quoted = '"' + prefix + '"';
        String current = notes.get(PREFIX);
        if (quoted.equals(current)) {
            return this;
        }
        TagRecord next = withNote(PREFIX, quoted);
        if (current == null || next.notes.containsValue(current)) {
            return next;
        }
        long count =
                notes.keySet().stream().filter(name -> name.startsWith(PREFIX)).count();
        return next.withNote(PREFIX + "." + count, current);
    }

    private static String unquoted(String quoted) {
        return QUOTES.matcher(quoted).replaceAll("");
    }

    /** Whether a move keeps the tag from reserving. */
    public boolean isFenced() {
        return notes.containsKey(MOVED_TO) || notes.containsKey(MOVING_FROM);
    }

    /** Whether this is a fence that a later move has lifted, as a restored backup brings it back. */
    public boolean isOutdatedFence(TagRecord known) {
        return isFenced() && generation < known.generation;
    }

    /** For a fenced record, as a sentence. */
    public String whereItWent() {
        String to = notes.get(MOVED_TO);
        return to != null
                ? "Tag " + quote(tag) + " has moved to " + TagPlace.parse(to).inWords() + "."
                : "The move of tag " + quote(tag) + " from "
                        + TagPlace.parse(notes.getOrDefault(MOVING_FROM, "")).inWords() + " is not finished.";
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
