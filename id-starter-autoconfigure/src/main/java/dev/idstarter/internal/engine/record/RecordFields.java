package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a {@link TagRecord}: the columns of the state table after {@code tag}, and its details. On Redis both
 * are fields of one hash.
 */
public final class RecordFields {

    /** The latest format version that this release reads. */
    public static final int VERSION = 3;

    /** What marks a field as a detail: one that format version 1 has no column for. */
    public static final String DETAIL = "detail.";

    private static final String SETTING = DETAIL + "setting.";

    private RecordFields() {}

    /** The fields of a record; null for those that are empty. */
    public static Map<String, @Nullable Object> of(TagRecord record) {
        RecordedSettings settings = record.settings();
        StopMark mark = record.mark();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("format_version", record.version());
        fields.put("strategy", settings.strategy());
        fields.put("reset_period", settings.reset());
        fields.put("date_pattern", settings.datePattern());
        fields.put("check_digit", settings.checkDigit());
        fields.put("digits", settings.digits());
        fields.put("first_digits", settings.firstDigits());
        fields.put("shards", settings.shards());
        fields.put("newest_period", Objects.toString(record.newest(), null));
        fields.put("previous_period", Objects.toString(record.previous(), null));
        fields.put("stop_mark", mark == null ? null : mark.number());
        fields.put("stop_period", mark == null ? null : mark.period().toString());
        // The column keeps the name that stored format 1 gave it.
        fields.put("stops", record.generation());
        settings.fixed().forEach((name, value) -> fields.put(SETTING + name, value));
        record.notes().forEach((name, value) -> fields.put(DETAIL + name, value));
        return fields;
    }

    /** Reads the stored form, in which null fields are left out. No fields are no record. */
    public static @Nullable TagRecord read(String tag, Map<String, String> fields) {
        if (fields.isEmpty()) {
            return null;
        }
        String version = field(tag, fields, "format_version");
        if (!version.matches("[1-" + VERSION + "]")) {
            throw new SetupException(
                    "The state record of tag " + quote(tag) + " has format version " + quote(version)
                            + ", and this release reads up to version " + VERSION + ".",
                    "Upgrade id-starter to the release that wrote it.");
        }
        TagRecord record;
        try {
            record = parse(tag, fields);
        } catch (NumberFormatException | DateTimeException e) {
            throw damaged(tag, String.valueOf(e.getMessage()));
        }
        if (record.version() < Integer.parseInt(version)) {
            throw new SetupException(
                    "The state record of tag " + quote(tag) + " has format version " + quote(version)
                            + ", but its details are missing.",
                    "Check id-starter.jdbc.detail-table and the account's rights on that table, or restore its rows.");
        }
        return record;
    }

    private static TagRecord parse(String tag, Map<String, String> fields) {
        Map<String, String> fixed = new TreeMap<>();
        Map<String, String> notes = new TreeMap<>();
        fields.forEach((name, value) -> {
            if (name.startsWith(SETTING)) {
                fixed.put(name.substring(SETTING.length()), value);
            } else if (name.startsWith(DETAIL)) {
                notes.put(name.substring(DETAIL.length()), value);
            }
        });
        RecordedSettings settings = new RecordedSettings(
                field(tag, fields, "strategy"),
                field(tag, fields, "reset_period"),
                field(tag, fields, "date_pattern"),
                field(tag, fields, "check_digit"),
                Integer.parseInt(field(tag, fields, "digits")),
                Integer.parseInt(field(tag, fields, "first_digits")),
                Integer.parseInt(field(tag, fields, "shards")),
                fixed);
        String stopMark = fields.get("stop_mark");
        LocalDate stopPeriod = Objects.requireNonNullElse(date(fields.get("stop_period")), LocalDate.EPOCH);
        return new TagRecord(
                tag,
                settings,
                date(fields.get("newest_period")),
                date(fields.get("previous_period")),
                stopMark == null
                        ? null
                        : new StopMark(
                                stopPeriod, Long.parseLong(stopMark), notes.getOrDefault(TagRecord.STOP_SCOPE, "")),
                Long.parseLong(field(tag, fields, "stops")),
                notes);
    }

    /** Those of these records that can be read. */
    public static List<TagRecord> readable(Map<String, Map<String, String>> byTag) {
        List<TagRecord> records = new ArrayList<>();
        byTag.forEach((tag, fields) -> {
            try {
                Optional.ofNullable(read(tag, fields)).ifPresent(records::add);
            } catch (SetupException unreadable) {
                // The node that has this tag reports it.
            }
        });
        return records;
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
                "Undo the edit that damaged it; docs/stored-format.md describes its fields.");
    }
}
