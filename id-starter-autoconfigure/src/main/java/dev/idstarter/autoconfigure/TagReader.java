package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;

import dev.idstarter.autoconfigure.TagProperties.CheckDigit;
import dev.idstarter.autoconfigure.TagProperties.Ordering;
import dev.idstarter.autoconfigure.TagProperties.Store;
import dev.idstarter.autoconfigure.WrittenTags.Value;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.format.DatePattern;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.segment.SegmentSettings;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** Binds and checks one tag's values. */
final class TagReader {

    private static final List<String> SEGMENT_ONLY = List.of("step", "headroom", "max-buffer", "prefill", "ordering");
    private static final int LONGEST_PREFIX = 64;
    private static final int MOST_SHARDS = 256;

    private final String tag;
    private final Map<String, Value> written;
    private final Map<String, String> values = new HashMap<>();

    TagReader(String tag, Map<String, Value> written, PlaceholdersResolver placeholders) {
        this.tag = tag;
        this.written = written;
        written.forEach((name, value) -> {
            String text = String.valueOf(placeholders.resolvePlaceholders(value.raw()));
            // An empty value is none, except that an empty prefix overrides the rows'.
            if (name.equals("prefix") || !text.isBlank()) {
                values.put(name, name.equals("prefix") ? text : text.strip());
            }
        });
    }

    TagConfig read(@Nullable ZoneId sharedZone, boolean createMissing) {
        TagProperties bound = bind();
        boolean sharded = bound.strategy() == Strategy.SHARDED_STEP;
        checkApplicable(bound, sharded);
        checkPrefix();
        checkRanges(bound);
        DatePattern pattern =
                DatePattern.of(tag, Objects.requireNonNullElse(bound.datePattern(), sharded ? "yyyyMMdd" : "none"));
        ZoneId zone = bound.zone() != null ? bound.zone() : sharedZone;
        TagSettings settings = new TagSettings(
                tag,
                bound.prefix(),
                pattern,
                pattern.reset(
                        tag,
                        bound.reset() == null ? null : Reset.named(bound.reset().name())),
                bound.digits(),
                bound.checkDigit() == CheckDigit.LUHN,
                zone != null ? zone : ZoneId.systemDefault(),
                bound.start(),
                bound.description(),
                createMissing);
        requireBetween(
                "start",
                bound.start(),
                1,
                settings.format("", sharded ? IdFormat.MOST_DIGITS : 0).maxNumber());
        SegmentSettings segment = new SegmentSettings(
                bound.step(),
                bound.headroom(),
                bound.maxBuffer(),
                bound.prefill(),
                bound.ordering() == Ordering.THREAD);
        return new TagConfig(bound.strategy(), bound.store(), settings, segment, bound.shards(), bound.floorQuery());
    }

    private TagProperties bind() {
        Map<String, String> named = new HashMap<>();
        values.forEach((name, value) -> named.put("tag." + name, value));
        try {
            return new Binder(new MapConfigurationPropertySource(named)).bindOrCreate("tag", TagProperties.class);
        } catch (BindException e) {
            throw unreadable(property(tag, e.getName().toString().replaceFirst("^tag\\.", "")), e);
        }
    }

    static SetupException unreadable(String name, BindException e) {
        Class<?> type = e.getTarget().getType().toClass();
        String expected;
        if (type.isEnum()) {
            expected = "one of "
                    + Arrays.stream(type.getEnumConstants())
                            .map(constant -> Text.value((Enum<?>) constant))
                            .collect(Collectors.joining(", "));
        } else if (type == Duration.class) {
            expected = "a duration such as 500ms, 3s or 5m";
        } else if (type == ZoneId.class) {
            expected = "a time zone such as Asia/Shanghai or UTC";
        } else {
            expected = type == boolean.class ? "true or false" : "a whole number in plain digits, within its range";
        }
        ConfigurationProperty property = e.getProperty();
        String value = property == null ? "" : " " + quote(property.getValue().toString());
        return new SetupException(
                "The value" + value + " of " + name + " can't be read.", "Set it to " + expected + ".", e);
    }

    private void checkApplicable(TagProperties bound, boolean sharded) {
        String strategy = property(tag, "strategy");
        for (String name : sharded ? SEGMENT_ONLY : List.of("shards")) {
            refuseIfSet(
                    name,
                    "belongs to the other strategy than its " + value(bound.strategy()),
                    "Remove it, or set " + strategy + " to " + (sharded ? "segment." : "sharded-step."));
        }
        if (sharded && bound.store() != Store.JDBC) {
            refuseIfSet("store", "sharded-step can't use", "Remove it, or set " + strategy + " to segment.");
        }
        if (bound.store() == Store.CUSTOM) {
            for (String name : List.of("start", "floor-query")) {
                refuseIfSet(
                        name,
                        "does not apply to store custom",
                        "Remove it, and set the counter in your SegmentSource.");
            }
        }
    }

    private void checkPrefix() {
        String prefix = values.get("prefix");
        Value source = written.get("prefix");
        if (prefix == null || source == null) {
            return;
        }
        if (!(source.raw() instanceof CharSequence) || prefix.equals("true") || prefix.equals("false")) {
            refuseIfSet(
                    "prefix",
                    "YAML has read as a boolean or a number, as it does NO, ON and 007",
                    "Put it in quotes: prefix: \"NO\".");
        }
        if (prefix.length() > LONGEST_PREFIX || !prefix.equals(prefix.strip()) || !prefix.matches("[^\\p{C}]*")) {
            refuseIfSet(
                    "prefix",
                    "is too long, or has a control character or a space at one end",
                    "Use at most " + LONGEST_PREFIX + " visible characters; look for a space at the end of the line.");
        }
        if (prefix.matches("\".*\"|'.*'") || prefix.contains("${")) {
            refuseIfSet(
                    "prefix",
                    "would put quotes or an unresolved placeholder into each ID",
                    "Outside YAML, write it without quotes; and define what a placeholder names.");
        }
    }

    private void checkRanges(TagProperties bound) {
        requireBetween("digits", bound.digits(), 1, IdFormat.MOST_DIGITS);
        requireBetween("shards", bound.shards(), 1, MOST_SHARDS);
        requireBetween("max-buffer", bound.maxBuffer(), 1, 1_000_000_000_000L);
        requireBetween("step", bound.step(), 1, Integer.MAX_VALUE);
        if (bound.step() != null && bound.step() > bound.maxBuffer()) {
            refuseIfSet(
                    "step",
                    "is more than its max-buffer of " + grouped(bound.maxBuffer()),
                    "Lower it, or raise " + property(tag, "max-buffer") + ".");
        }
        Duration headroom = bound.headroom();
        if (headroom.isNegative()
                || headroom.compareTo(Duration.ofDays(1)) > 0
                || (!headroom.isZero()
                        && (headroom.toMillis() < 10
                                || values.getOrDefault("headroom", "").matches("\\d+")))) {
            refuseIfSet("headroom", "is out of range or has no unit", "Set it to 0, or to 10ms to 1d, such as 5m.");
        }
    }

    private void requireBetween(String name, @Nullable Number value, long least, long most) {
        if (value != null && (value.longValue() < least || value.longValue() > most)) {
            refuseIfSet(
                    name,
                    "is out of range",
                    "Set it to " + least + " to " + grouped(most)
                            + (name.equals("start") ? ", or raise digits." : "."));
        }
    }

    private void refuseIfSet(String name, String reason, String fix) {
        String value = values.get(name);
        Value source = written.get(name);
        if (value != null && source != null) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has " + property(tag, name) + " = " + quote(value) + ", which " + reason
                            + " (" + source.where() + ").",
                    fix);
        }
    }
}
