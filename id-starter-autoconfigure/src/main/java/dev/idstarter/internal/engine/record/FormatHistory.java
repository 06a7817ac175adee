package dev.idstarter.internal.engine.record;

import static java.util.stream.Collectors.joining;

import dev.idstarter.internal.format.IdFormat;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Every format that a tag has had, and those of the tags that it continues, as its record keeps them. Each prefix and
 * width is a format of its own.
 *
 * @param formats the properties of each, and whether the tag's counters stand above all that it has printed. They do not
 *     after a move to shorter periods
 */
public record FormatHistory(String tag, Map<Map<String, String>, Boolean> formats) {

    private static final String FORMAT = "format";
    private static final String PREFIX = "prefix";
    private static final String CONTINUED = "continued";

    /** No property holds a control character. */
    private static final String SEPARATOR = "\t";

    /** Stored formats 1 and 2 name only prefixes, each of which may have had every width of the record. */
    public static FormatHistory of(TagRecord record) {
        Map<Map<String, String>, Boolean> formats = formatsIn(record, FORMAT);
        RecordedSettings settings = record.settings();
        for (String quoted : record.notesLike(PREFIX).values()) {
            String prefix = unquoted(quoted);
            if (formats.keySet().stream().noneMatch(format -> prefix.equals(format.get(PREFIX)))) {
                IntStream.rangeClosed(settings.firstDigits(), Math.min(settings.digits(), IdFormat.MOST_DIGITS))
                        .forEach(width -> formats.put(settings.properties(prefix, width), true));
            }
        }
        return new FormatHistory(record.tag(), formats);
    }

    /** Formats that were all printed on the counters that the tag has now, each as a {@link #line}. */
    public static FormatHistory ofLines(String tag, List<String> lines) {
        Map<Map<String, String>, Boolean> formats = new LinkedHashMap<>();
        lines.forEach(line -> formats.put(properties(line), true));
        return new FormatHistory(tag, formats);
    }

    /**
     * The formats in which any scope may have IDs that its own row of formats doesn't tell of. They are those of the nodes
     * that have run without {@code scope-formats}.
     */
    public static FormatHistory ofEveryScope(TagRecord record) {
        return record.hasScopeFormats()
                ? new FormatHistory(record.tag(), formatsIn(record, TagRecord.SCOPE_FORMATS))
                : of(record);
    }

    /** The record with its scopes' formats in that table, and this history as {@link #ofEveryScope}. */
    public TagRecord beforeScopeFormats(TagRecord record, String table) {
        return writtenTo(record.withNote(TagRecord.SCOPE_FORMATS, table), TagRecord.SCOPE_FORMATS);
    }

    private static Map<Map<String, String>, Boolean> formatsIn(TagRecord record, String note) {
        Map<Map<String, String>, Boolean> formats = new LinkedHashMap<>();
        for (int i = 1; record.notes().containsKey(note + "." + i); i++) {
            Map<String, String> properties = properties(record.notes().getOrDefault(note + "." + i, ""));
            boolean continued = properties.remove(CONTINUED) == null;
            formats.put(properties, continued);
        }
        return formats;
    }

    /** Properties as they are stored. Equal ones give equal text. */
    public static String line(Map<String, String> properties) {
        return new TreeMap<>(properties)
                .entrySet().stream().map(Object::toString).collect(joining(SEPARATOR));
    }

    /** The inverse of {@link #line}. */
    public static Map<String, String> properties(String line) {
        Map<String, String> properties = new TreeMap<>();
        for (String property : line.split(SEPARATOR, -1)) {
            String[] pair = property.split("=", 2);
            properties.put(pair[0], pair[pair.length - 1]);
        }
        return properties;
    }

    /** The history as a node with this format finds it. A record without a prefix is taken to have had the node's. */
    public static FormatHistory before(TagRecord record, IdFormat format) {
        return of(prefixOf(record) == null ? withPrefix(record, format.prefix()) : record);
    }

    /** The record as a node with these settings leaves it: with its format as the present one, and in the history. */
    public static TagRecord recorded(TagRecord record, RecordedSettings own, IdFormat format) {
        TagRecord next = record.settings().printsLike(own)
                ? record.withSettings(record.settings().widenedTo(own.digits()))
                : record.withSettings(own).withoutNotes(PREFIX);
        FormatHistory present = new FormatHistory(record.tag(), Map.of(format.properties(), true));
        return before(record, format).and(present, true).writtenTo(withPrefix(next, format.prefix()));
    }

    /** The prefix of the node that started last; null if none has recorded one. */
    public static @Nullable String prefixOf(TagRecord record) {
        String quoted = record.notes().get(PREFIX);
        return quoted == null ? null : unquoted(quoted);
    }

    /** Prefixes are stored in quotes, since an empty value is none. Releases of format 2 read the former ones here. */
    private static TagRecord withPrefix(TagRecord record, String prefix) {
        String current = record.notes().get(PREFIX);
        TagRecord next = record.withNote(PREFIX, '"' + prefix + '"');
        Collection<String> recorded = next.notesLike(PREFIX).values();
        return current == null || recorded.contains(current)
                ? next
                : next.withNote(PREFIX + "." + recorded.size(), current);
    }

    private static String unquoted(String quoted) {
        return quoted.replaceAll("^\"|\"$", "");
    }

    /**
     * With another history's formats too.
     *
     * @param continued whether this tag's counters stand above the other's in all its periods
     */
    public FormatHistory and(FormatHistory other, boolean continued) {
        Map<Map<String, String>, Boolean> all = new LinkedHashMap<>(formats);
        other.formats.forEach((format, there) -> all.merge(format, continued && there, Boolean::logicalOr));
        return new FormatHistory(tag, all);
    }

    public TagRecord writtenTo(TagRecord record) {
        return writtenTo(record, FORMAT);
    }

    private TagRecord writtenTo(TagRecord record, String note) {
        TagRecord next = record;
        int count = 0;
        for (Map.Entry<Map<String, String>, Boolean> format : formats.entrySet()) {
            String text = line(format.getKey());
            next = next.withNote(
                    note + "." + ++count, format.getValue() ? text : text + SEPARATOR + CONTINUED + "=false");
        }
        return next;
    }

    /** Whether the tag has had this very format, on counters that it still has. */
    public boolean has(IdFormat format) {
        return formats.getOrDefault(format.properties(), false);
    }

    /** The format, made to parse the IDs of the others that the tag's counters have printed. */
    public IdFormat withFormer(IdFormat format) {
        Map<String, String> own = format.properties();
        List<IdFormat> former = outlines((other, continued) ->
                continued && !other.equals(own) && Objects.equals(other.get("scramble-key"), own.get("scramble-key")));
        return former.isEmpty() ? format : format.withFormer(former);
    }

    /** The formats that pass the filter, unscrambled. The filter is given each entry of {@link #formats}. */
    public List<IdFormat> outlines(BiPredicate<Map<String, String>, Boolean> filter) {
        return formats.entrySet().stream()
                .filter(format -> filter.test(format.getKey(), format.getValue()))
                .map(format -> IdFormat.ofProperties(tag, format.getKey()))
                .toList();
    }
}
