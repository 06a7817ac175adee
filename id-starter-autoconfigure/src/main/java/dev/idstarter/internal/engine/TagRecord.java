package dev.idstarter.internal.engine;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.IdFormat;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tag's state record: what lets a new process know the past.
 *
 * @param newest the latest period whose counter has been created, and {@code previous} the one before it
 * @param stops how often the tag has been stopped, so that a node that slept through a stop still drops what it holds
 */
public record TagRecord(
        String tag,
        Shape shape,
        @Nullable LocalDate newest,
        @Nullable LocalDate previous,
        @Nullable Mark mark,
        long stops) {

    public static final int VERSION = 1;

    /** How often a conditional write is tried in a row. One that the store always declines must not keep a thread. */
    public static final int MOST_TRIES = 10;

    /**
     * The settings on which uniqueness depends, as property values.
     *
     * @param digits the widest that the tag has been, and {@code firstDigits} the narrowest; 0 for unpadded
     * @param shards 0 for a segment tag
     */
    public record Shape(
            String strategy,
            String reset,
            String datePattern,
            String checkDigit,
            int digits,
            int firstDigits,
            int shards) {

        public static Shape of(Strategy strategy, IdFormat format, int shards) {
            return new Shape(
                    value(strategy),
                    format.reset().toString(),
                    format.pattern().toString(),
                    format.luhn() ? "luhn" : "none",
                    format.digits(),
                    format.narrowest(),
                    shards);
        }
    }

    public static TagRecord of(String tag, Shape shape) {
        return new TagRecord(tag, shape, null, null, null, 0);
    }

    /** What to throw after {@link #MOST_TRIES}. */
    public static StoreUnavailableException declined(String tag) {
        return new StoreUnavailableException("The store has declined " + MOST_TRIES + " writes in a row for tag "
                + quote(tag) + ". If that lasts, look for a trigger or a hand edit on its counter or state record.");
    }

    /** This record as a node with these settings would leave it. Throws if the node's IDs could repeat earlier ones. */
    public TagRecord admitting(Shape node) {
        same("strategy", shape.strategy(), node.strategy());
        same("reset", shape.reset(), node.reset());
        same("date-pattern", shape.datePattern(), node.datePattern());
        same("check-digit", shape.checkDigit(), node.checkDigit());
        same("shards", shape.shards(), node.shards());
        if ((node.digits() == 0) != (shape.digits() == 0) || node.digits() < shape.firstDigits()) {
            same("digits", width(shape.digits()), width(node.digits()));
        }
        Shape wider = new Shape(
                shape.strategy(),
                shape.reset(),
                shape.datePattern(),
                shape.checkDigit(),
                Math.max(shape.digits(), node.digits()),
                shape.firstDigits(),
                shape.shards());
        return new TagRecord(tag, wider, newest, previous, mark, stops);
    }

    private static String width(int digits) {
        return digits == 0 ? "unset" : String.valueOf(digits);
    }

    private void same(String name, Object stored, Object configured) {
        if (!stored.equals(configured)) {
            throw new SetupException(
                    "Tag " + quote(tag) + " is in use with " + name + " " + stored + ", but this node has " + configured
                            + ". Such a change could repeat IDs; only digits may change, and only upward.",
                    "Restore " + property(tag, name) + " (" + stored
                            + "), or add a new tag with another prefix for the new format.");
        }
    }

    /** With a period counted among those opened, of which the two newest are kept. */
    public TagRecord opening(@Nullable LocalDate period) {
        LocalDate[] periods = Stream.of(period, newest, previous)
                .filter(Objects::nonNull)
                .distinct()
                .sorted((a, b) -> b.compareTo(a))
                .toArray(LocalDate[]::new);
        return periods.length == 0
                ? this
                : new TagRecord(tag, shape, periods[0], periods.length > 1 ? periods[1] : null, mark, stops);
    }

    public boolean hasOpened(LocalDate period) {
        return period.equals(newest) || period.equals(previous);
    }

    TagRecord marked(Mark mark, long stops) {
        return new TagRecord(tag, shape, newest, previous, mark, stops);
    }

    /** The stored form: the columns of the state table after {@code tag}, and the fields of the Redis hash. */
    public Map<String, @Nullable Object> toFields() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("format_version", VERSION);
        fields.put("strategy", shape.strategy());
        fields.put("reset_period", shape.reset());
        fields.put("date_pattern", shape.datePattern());
        fields.put("check_digit", shape.checkDigit());
        fields.put("digits", shape.digits());
        fields.put("first_digits", shape.firstDigits());
        fields.put("shards", shape.shards());
        fields.put("newest_period", Objects.toString(newest, null));
        fields.put("previous_period", Objects.toString(previous, null));
        fields.put("stop_mark", mark == null ? null : mark.number());
        fields.put("stop_period", mark == null ? null : mark.period().toString());
        fields.put("stops", stops);
        return fields;
    }

    /** Reads the stored form, in which null fields are left out. No fields are no record. */
    public static @Nullable TagRecord fromFields(String tag, Map<String, String> fields) {
        if (fields.isEmpty()) {
            return null;
        }
        String version = field(tag, fields, "format_version");
        if (!version.equals(String.valueOf(VERSION))) {
            throw new SetupException(
                    "The state record of tag " + quote(tag) + " has format version " + quote(version)
                            + ", and this release reads version " + VERSION + ".",
                    "Upgrade id-starter to the release that wrote it.");
        }
        try {
            Shape shape = new Shape(
                    field(tag, fields, "strategy"),
                    field(tag, fields, "reset_period"),
                    field(tag, fields, "date_pattern"),
                    field(tag, fields, "check_digit"),
                    Integer.parseInt(field(tag, fields, "digits")),
                    Integer.parseInt(field(tag, fields, "first_digits")),
                    Integer.parseInt(field(tag, fields, "shards")));
            String stopMark = fields.get("stop_mark");
            LocalDate stopPeriod = Objects.requireNonNullElse(date(fields.get("stop_period")), LocalDate.EPOCH);
            return new TagRecord(
                    tag,
                    shape,
                    date(fields.get("newest_period")),
                    date(fields.get("previous_period")),
                    stopMark == null ? null : new Mark(stopPeriod, Long.parseLong(stopMark)),
                    Long.parseLong(field(tag, fields, "stops")));
        } catch (NumberFormatException | DateTimeException e) {
            throw damaged(tag, String.valueOf(e.getMessage()));
        }
    }

    private static String field(String tag, Map<String, String> fields, String name) {
        String value = fields.get(name);
        if (value == null) {
            throw damaged(tag, name + " is missing");
        }
        return value;
    }

    private static @Nullable LocalDate date(@Nullable String text) {
        return text == null ? null : LocalDate.parse(text);
    }

    private static SetupException damaged(String tag, String detail) {
        return new SetupException(
                "The state record of tag " + quote(tag) + " can't be read: " + quote(detail) + ".",
                "Undo the edit that damaged it; docs/schema.md describes its fields.");
    }
}
