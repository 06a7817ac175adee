package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.CheckDigit;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tag's settings as its state record holds them, spelt as property values. Those that decide how it counts never
 * change. Those that decide how it prints are the ones of the node that started last.
 *
 * @param digits the widest that the present template has been, and {@code firstDigits} the narrowest; 0 for unpadded
 * @param shards 0 unless the strategy has shards
 * @param fixed the settings that stored format 1 has no column for, by property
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

    private static final String KEY = "scramble-key";
    private static final String FISCAL = "fiscal-year-starts";

    /** Those names in {@code fixed} that are properties of the format. */
    private static final Set<String> OF_FORMAT = Set.of("format", FISCAL, "scope", "alphabet", KEY);

    public static RecordedSettings of(String strategy, IdFormat format, int shards) {
        Map<String, String> properties = format.properties();
        Map<String, String> fixed = new TreeMap<>(properties);
        String checkDigit = properties.getOrDefault("check-digit", "");
        fixed.keySet()
                .removeIf(name -> !OF_FORMAT.contains(name)
                        && !(name.equals("check-digit") && format.checkDigit() == CheckDigit.DAMM)
                        && !(name.equals("digits") && format.hasFixedWidth()));
        return new RecordedSettings(
                strategy,
                format.reset().toString(),
                properties.getOrDefault("date-pattern", ""),
                checkDigit,
                format.digits(),
                format.digits(),
                shards,
                fixed);
    }

    /** With further settings that never change, by property. */
    public RecordedSettings fixing(Map<String, String> more) {
        Map<String, String> all = new TreeMap<>(fixed);
        all.putAll(more);
        return new RecordedSettings(strategy, reset, datePattern, checkDigit, digits, firstDigits, shards, all);
    }

    /** The properties of the format with that prefix and width, as {@link IdFormat#properties} gives them. */
    public Map<String, String> properties(String prefix, int width) {
        Map<String, String> properties = new TreeMap<>(fixed);
        properties.keySet().retainAll(OF_FORMAT);
        properties.putAll(Map.of(
                "prefix",
                prefix,
                "digits",
                String.valueOf(width),
                "date-pattern",
                datePattern,
                "reset",
                reset,
                "check-digit",
                checkDigit));
        return properties;
    }

    /** The format at its widest, unscrambled, since no record holds a key. */
    public IdFormat outline(String tag, @Nullable String prefix) {
        return IdFormat.ofProperties(tag, properties(Objects.requireNonNullElse(prefix, ""), digits));
    }

    public boolean isScrambled() {
        return fixed.containsKey(KEY);
    }

    /** Whether the two have the same template, so that only the prefix and the width can differ. */
    boolean printsLike(RecordedSettings other) {
        return fixed.equals(other.fixed) && properties("", 0).equals(other.properties("", 0));
    }

    RecordedSettings widenedTo(int width) {
        return new RecordedSettings(
                strategy, reset, datePattern, checkDigit, Math.max(digits, width), firstDigits, shards, fixed);
    }

    /** What decides which counter a number comes from, and what is made of the number before it is printed. */
    private Map<String, String> counting() {
        Map<String, String> counting = new LinkedHashMap<>();
        counting.put("strategy", strategy);
        counting.put(KEY, fixed.getOrDefault(KEY, "unset"));
        counting.put("reset", reset);
        counting.put("shards", String.valueOf(shards));
        counting.putAll(new TreeMap<>(fixed));
        counting.keySet().removeAll(Set.of("format", "alphabet", "check-digit", FISCAL, "digits"));
        if (reset.equals(Reset.YEARLY.toString())) {
            counting.put(FISCAL, fixed.getOrDefault(FISCAL, "january"));
        }
        if (isScrambled()) {
            counting.put("digits", String.valueOf(digits));
        }
        return counting;
    }

    public boolean countsLike(RecordedSettings other) {
        return counting().equals(other.counting());
    }

    void requireSameCounting(String tag, RecordedSettings node) {
        Map<String, String> stored = counting();
        Map<String, String> configured = node.counting();
        Stream.concat(stored.keySet().stream(), configured.keySet().stream())
                .filter(name -> !Objects.equals(stored.get(name), configured.get(name)))
                .findFirst()
                .ifPresent(name -> {
                    throw changed(
                            tag,
                            name,
                            stored.getOrDefault(name, "unset"),
                            configured.getOrDefault(name, "unset"),
                            node);
                });
    }

    private SetupException changed(String tag, String name, String stored, String configured, RecordedSettings node) {
        if (name.equals(KEY)) {
            return new SetupException(
                    "Tag " + quote(tag)
                            + " is in use with another scramble-key than this node has, or one of them has none. Another key would repeat IDs.",
                    "Restore " + property(tag, name) + ", or add a new tag with another prefix.");
        }
        String restore = name.equals("digits") ? "the width of " + stored : property(tag, name) + " (" + stored + ")";
        String otherwise = isSnowflake() || node.isSnowflake()
                ? ""
                : hasOneCounterAPeriod() && node.hasOneCounterAPeriod()
                        ? " Or give the tag a new name, and set its moved-from.tag to " + quote(tag) + "."
                        : " Or add a new tag with another prefix.";
        return new SetupException(
                "Tag " + quote(tag) + " is in use with " + name + " " + stored + ", but this node has " + configured
                        + ". Such a change could repeat IDs.",
                "Restore " + restore
                        + (name.equals("reset") ? ", which follows the date in the format unless it is set." : ".")
                        + otherwise);
    }

    /** Whether the IDs are made of the time, and not of a counter. */
    public boolean isSnowflake() {
        return fixed.containsKey("epoch");
    }

    /** Whether the store holds one number for each period, which a move can read or raise. */
    public boolean hasOneCounterAPeriod() {
        return !isSnowflake() && !fixed.containsKey("scope") && !Boolean.parseBoolean(fixed.get("gapless"));
    }
}
