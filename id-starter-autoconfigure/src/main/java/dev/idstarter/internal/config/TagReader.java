package dev.idstarter.internal.config;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.config.TagKeyScanner.RawValue;
import dev.idstarter.internal.config.TagProperties.Store;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.format.FormatSettings;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.registry.TagSpec;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** Binds and checks one tag's values. */
final class TagReader {

    private static final int LONGEST_PREFIX = 64;
    private static final int MOST_SHARDS = 256;

    /** 1970 itself, or 1979 to 2286. Twelve digits that begin with 1 or 2 are more likely a date and a time. */
    private static final Pattern PLAUSIBLE_MILLISECONDS = Pattern.compile("0|[3-9]\\d{11}|\\d{13}");

    private final String tag;
    private final Map<String, RawValue> written;
    private final Map<String, String> values = new HashMap<>();
    private final Set<String> refused = new HashSet<>();
    private final Mistakes mistakes;

    TagReader(String tag, Map<String, RawValue> written, PlaceholdersResolver placeholders, Mistakes mistakes) {
        this.tag = tag;
        this.written = written;
        this.mistakes = mistakes;
        written.forEach((name, value) -> {
            String text = String.valueOf(placeholders.resolvePlaceholders(value.raw()));
            // A blank value counts as unset. An empty prefix is kept, because it overrides the prefix in sharded-step
            // rows.
            if (name.equals("prefix") || !text.isBlank()) {
                values.put(name, name.equals("prefix") ? text : text.strip());
            }
        });
    }

    /**
     * The result must not be used if a mistake was reported. A check is skipped if it depends on a value that was
     * refused.
     */
    Optional<TagSpec> check(@Nullable ZoneId sharedZone, boolean createMissing) {
        TagProperties bound = bind();
        if (!refused.contains("strategy")) {
            checkApplicable(bound);
        }
        checkPrefix();
        checkKey();
        checkEpoch();
        checkRanges(bound);
        try {
            return Optional.of(spec(bound, sharedZone, createMissing));
        } catch (SetupException e) {
            refuse(e);
            return Optional.empty();
        }
    }

    private TagSpec spec(TagProperties bound, @Nullable ZoneId sharedZone, boolean createMissing) {
        Strategy strategy = Strategies.of(bound);
        TagPlace from = movedFrom(bound);
        String usual = refused.contains("strategy") ? "yyyyMMdd" : strategy.datePattern();
        boolean template = bound.format() != null;
        IdFormat format = IdFormat.of(new FormatSettings(
                tag,
                bound.format(),
                bound.prefix(),
                template || bound.datePattern() != null ? bound.datePattern() : usual,
                refused.contains("digits") ? null : bound.digits(),
                bound.reset() == null ? null : Reset.named(bound.reset().name()),
                bound.fiscalYearStarts(),
                Objects.requireNonNullElse(bound.scope(), List.of()),
                bound.alphabet(),
                bound.checkDigit(),
                bound.scrambleKey()));
        ZoneId zone = bound.zone() != null ? bound.zone() : sharedZone;
        TagSettings settings = new TagSettings(
                format,
                !template && bound.prefix() == null,
                !template && format.digits() == 0,
                zone != null ? zone : ZoneId.systemDefault(),
                bound.start(),
                bound.description(),
                createMissing || from != null);
        if (format.isScrambled()) {
            refuseIfSet("floor-query", "can't find the highest of scrambled IDs", "Remove it.");
        }
        strategy.check(settings);
        if (from != null && bound.strategy() == TagProperties.Strategy.SNOWFLAKE) {
            throw new SetupException(
                    "Tag " + quote(tag) + " is a snowflake tag, and those can't be moved or renamed.",
                    "Remove " + property(tag, "moved-from") + ", and give the tag the name and store that it had.");
        }
        int widest = strategy.format(settings).digits() > 0 ? format.widthLimit() : 0;
        checkStart(bound.start(), settings.format("", widest));
        return new TagSpec(
                settings,
                strategy,
                value(bound.store()),
                bound.floorQuery(),
                from,
                bound.movedFrom().store() == TagProperties.FormerStore.NONE,
                bound.checkData());
    }

    private @Nullable TagPlace movedFrom(TagProperties bound) {
        TagProperties.FormerStore store = bound.movedFrom().store();
        String name = bound.movedFrom().tag();
        if (store == TagProperties.FormerStore.NONE) {
            refuseIfSet("moved-from.tag", "contradicts moved-from.store none", "Remove one of them.");
            return null;
        }
        if (name != null && !TagNames.isValid(name)) {
            refuseIfSet("moved-from.tag", "can't be the name of a tag", "Spell it as the tag was listed.");
        }
        return store == null && name == null
                ? null
                : new TagPlace(value(store != null ? store : bound.store()), name != null ? name : tag);
    }

    private TagProperties bind() {
        Binder binder = new Binder(new MapConfigurationPropertySource(values));
        return binder.bindOrCreate("", Bindable.of(TagProperties.class), new LenientBinding(failure -> {
            String name = failure.name();
            refused.add(name);
            refuse(Mistakes.unreadable(property(tag, name), values.get(name), failure.type(), failure.cause()));
        }));
    }

    /** Reports a mistake, with the file and line of the first property that its message names and that the user has set. */
    private void refuse(SetupException mistake) {
        mistakes.add(Pattern.compile(Pattern.quote(property(tag, "")) + "([\\w-]+(?:\\.[\\w-]+)*(?:\\[\\d+])?)")
                .matcher(mistake.problem() + " " + mistake.fix())
                .results()
                .flatMap(named -> Stream.ofNullable(written.get(named.group(1))))
                .findFirst()
                .map(value -> Mistakes.located(mistake, value.where()))
                .orElse(mistake));
    }

    private void checkApplicable(TagProperties bound) {
        String strategy = property(tag, "strategy");
        for (String name : List.copyOf(values.keySet())) {
            List<String> others = Strategies.othersWith(name.replaceFirst("\\[.*", ""), bound.strategy());
            if (!others.isEmpty()) {
                refuseIfSet(
                        name,
                        "belongs to another strategy than its " + value(bound.strategy()),
                        "Remove it, or set " + strategy + " to " + String.join(" or ", others) + ".");
            }
        }
        if (!Strategies.runsOn(bound.strategy(), bound.store())) {
            refuseIfSet(
                    "store", value(bound.strategy()) + " can't use", "Remove it, or set " + strategy + " to segment.");
        }
        boolean remote = bound.store() == Store.REMOTE;
        for (String name : Strategies.decidedBy(bound.store())) {
            boolean declaredNew = bound.movedFrom().store() == TagProperties.FormerStore.NONE;
            if (!(remote && declaredNew && name.equals("moved-from.store"))) {
                refuseIfSet(
                        name,
                        "does not apply to store " + value(bound.store()),
                        remote
                                ? "Remove it. The tag's format, zone and counter come from its servers."
                                : "Remove it, and set the counter in your SegmentSource.");
            }
        }
    }

    private void checkPrefix() {
        String prefix = values.get("prefix");
        RawValue source = written.get("prefix");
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

    /** Refuses a blank key, as from an unset variable, which would switch scrambling off. No message may show the key. */
    private void checkKey() {
        RawValue key = written.get("scramble-key");
        if (key != null && (!values.containsKey("scramble-key") || !(key.raw() instanceof CharSequence))) {
            refuse(new SetupException(
                    "The value of " + property(tag, "scramble-key") + " is empty, or YAML has not read it as text.",
                    "Set it to a secret of at least 32 random characters, in quotes."));
        }
    }

    /** Spring reads any number as milliseconds since 1970, so a year, a date or seconds would become a day in the 1970s. */
    private void checkEpoch() {
        String epoch = values.getOrDefault("epoch", "");
        if (epoch.matches("[+-]?\\d+") && !PLAUSIBLE_MILLISECONDS.matcher(epoch).matches()) {
            refuseIfSet(
                    "epoch",
                    "would be read as milliseconds since 1970",
                    "Set it to an instant such as 2020-01-01T00:00:00Z.");
        }
    }

    private void checkRanges(TagProperties bound) {
        requireBetween("digits", bound.digits(), 1, IdFormat.MOST_DIGITS);
        requireBetween("shards", bound.shards(), 1, MOST_SHARDS);
        requireBetween("max-buffer", bound.maxBuffer(), 0, 1_000_000_000_000L);
        requireBetween("step", bound.step(), 1, Integer.MAX_VALUE);
        if (bound.step() != null
                && bound.maxBuffer() > 0
                && !refused.contains("max-buffer")
                && bound.step() > bound.maxBuffer()) {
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

    private void checkStart(long start, IdFormat format) {
        if (start < 1 || start > format.maxNumber()) {
            boolean widerHelps = start > 0 && format.digits() > 0 && format.digits() < format.widthLimit();
            refuseIfSet(
                    "start",
                    "is out of range",
                    "Set it to 1 to " + grouped(format.maxNumber())
                            + (widerHelps ? ", or raise " + format.names().width() + "." : "."));
        }
    }

    private void requireBetween(String name, @Nullable Number value, long least, long most) {
        if (value != null && (value.longValue() < least || value.longValue() > most)) {
            refuseIfSet(name, "is out of range", "Set it to " + least + " to " + grouped(most) + ".");
        }
    }

    private void refuseIfSet(String name, String reason, String fix) {
        String value = values.get(name);
        if (value != null && refused.add(name)) {
            refuse(new SetupException(
                    "Tag " + quote(tag) + " has " + property(tag, name)
                            + (name.equals("scramble-key") ? "" : " = " + quote(value)) + ", which " + reason + ".",
                    fix));
        }
    }
}
