package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.RecordedFormat;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings on which uniqueness depends, as property values.
 *
 * @param digits the widest that the tag has been, and {@code firstDigits} the narrowest; 0 for unpadded
 * @param shards 0 unless the strategy has shards
 * @param fixed further settings that never change, by property. Format version 1 has none
 */
public record RecordedSettings(
        String strategy,
        String reset,
        String datePattern,
        String checkDigit,
        int digits,
        int firstDigits,
        int shards,
        Map<String, String> fixed) {

    public static RecordedSettings of(String strategy, IdFormat format, int shards) {
        RecordedFormat recorded = format.recorded();
        return new RecordedSettings(
                strategy,
                recorded.reset(),
                recorded.datePattern(),
                recorded.checkDigit(),
                format.digits(),
                format.narrowest(),
                shards,
                recorded.fixedSettings());
    }

    /** With further settings that never change, by property. */
    public RecordedSettings fixing(Map<String, String> more) {
        Map<String, String> all = new TreeMap<>(fixed);
        all.putAll(more);
        return new RecordedSettings(strategy, reset, datePattern, checkDigit, digits, firstDigits, shards, all);
    }

    /** The format that this describes, with a prefix that is empty if it is unknown. Refuses a scrambled one. */
    public IdFormat format(String tag, @Nullable String prefix) {
        return recorded(prefix).rebuild(tag);
    }

    /** As {@link #format}, for the form of the IDs alone. */
    public IdFormat outline(String tag, @Nullable String prefix) {
        return recorded(prefix).unscrambled().rebuild(tag);
    }

    private RecordedFormat recorded(@Nullable String prefix) {
        return new RecordedFormat(
                Objects.requireNonNullElse(prefix, ""), datePattern, reset, checkDigit, digits, firstDigits, fixed);
    }

    /** This shape as a node with those settings would leave it. Throws if the node's IDs could repeat earlier ones. */
    RecordedSettings admitting(String tag, RecordedSettings node) {
        same(tag, "strategy", strategy, node.strategy);
        if (!fixed.equals(node.fixed)) {
            Stream.concat(fixed.keySet().stream(), node.fixed.keySet().stream())
                    .sorted(Comparator.reverseOrder())
                    .forEach(name ->
                            same(tag, name, fixed.getOrDefault(name, "unset"), node.fixed.getOrDefault(name, "unset")));
        }
        same(tag, "reset", reset, node.reset);
        same(tag, "date-pattern", datePattern, node.datePattern);
        same(tag, "check-digit", checkDigit, node.checkDigit);
        same(tag, "shards", shards, node.shards);
        if ((node.digits == 0) != (digits == 0) || node.digits < firstDigits) {
            same(tag, "digits", width(digits), width(node.digits));
        }
        return new RecordedSettings(
                strategy, reset, datePattern, checkDigit, Math.max(digits, node.digits), firstDigits, shards, fixed);
    }

    private static String width(int digits) {
        return digits == 0 ? "unset" : String.valueOf(digits);
    }

    private static void same(String tag, String name, Object stored, Object configured) {
        if (name.equals("scramble-key") && !stored.equals(configured)) {
            throw new SetupException(
                    "Tag " + quote(tag)
                            + " is in use with another scramble-key than this node has, or one of them has none. Another key would repeat IDs.",
                    "Restore " + property(tag, name) + ", or add a new tag with another prefix.");
        }
        if (!stored.equals(configured)) {
            throw new SetupException(
                    "Tag " + quote(tag) + " is in use with " + name + " " + stored + ", but this node has " + configured
                            + ". Such a change could repeat IDs; only the prefix may change, and digits may rise.",
                    "Restore " + property(tag, name) + " (" + stored
                            + "). For the new format, add a new tag with another prefix, or with moved-from.tag.");
        }
    }
}
