package dev.idstarter.internal.config;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.TagCatalog.Series;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.registry.TagSpec;
import dev.idstarter.internal.strategy.series.SeriesStrategy;
import dev.idstarter.internal.strategy.snowflake.SnowflakeStrategy;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Checks each annotated member against its tag's configuration, and again when the store has settled the tag's width. */
public final class ConfiguredCatalog implements TagCatalog {

    private record MemberUse(Class<?> type, String member) {}

    private final Settings settings;
    private final Map<String, List<MemberUse>> uses = new ConcurrentHashMap<>();
    private final Map<String, IdFormat> settled = new ConcurrentHashMap<>();

    public ConfiguredCatalog(Settings settings) {
        this.settings = settings;
    }

    @Override
    public void check(String tag, Class<?> type, String member) {
        TagSpec spec = settings.tags().get(tag);
        if (spec == null) {
            if (settings.shared().discoverTags() && TagNames.isValid(tag)) {
                return;
            }
            throw new SetupException(
                    member + " names the tag " + quote(tag) + ", which is not configured.",
                    "Add it under id-starter.tags, or use one of "
                            + quote(String.join(", ", settings.tags().keySet()))
                            + ". Boot 3.5 drops a tag that is written as {}; give it a property.");
        }
        MemberUse use = new MemberUse(type, member);
        uses.computeIfAbsent(tag, name -> new CopyOnWriteArrayList<>()).add(use);
        IdFormat narrowest = spec.strategy().format(spec.settings());
        requireFit(use, settled.getOrDefault(tag, narrowest), spec);
    }

    @Override
    public @Nullable Series checkSeries(String tag, List<String> scope, boolean dated, String member) {
        TagSpec spec = settings.tags().get(tag);
        if (spec == null || !(spec.strategy() instanceof SeriesStrategy series)) {
            if (dated || !scope.isEmpty()) {
                throw new SetupException(
                        member + " has a " + (scope.isEmpty() ? "date" : "scope") + ", but tag " + quote(tag)
                                + " is no series.",
                        "Remove it from the annotation, or use a tag with strategy: series.");
            }
            return null;
        }
        IdFormat format = spec.settings().format();
        if (scope.size() != format.scope().size()) {
            throw new SetupException(
                    member + " has the scope " + scope + ", but tag " + quote(tag) + " has " + format.scope() + ".",
                    "In the annotation's scope, name one property for each part of " + property(tag, "scope")
                            + ", in that order.");
        }
        if (dated
                && !series.scopeFormats()
                && !format.hasDate()
                && format.reset().equals(Reset.NEVER)) {
            throw new SetupException(
                    member + " has a date, but tag " + quote(tag) + " neither prints one nor resets.",
                    "Remove it from the annotation, or put a date into "
                            + format.names().date() + ".");
        }
        return new Series(spec.settings().zone(), series.gapless(), series.scopeFormats());
    }

    /** Whether an annotated member is known to name the tag. */
    public boolean isUsed(String tag) {
        return uses.containsKey(tag);
    }

    /** Checks the tag's members again, against the format with which the tag was opened. */
    public void settle(TagSpec spec, IdFormat format) {
        settled.put(spec.tag(), format);
        uses.getOrDefault(spec.tag(), List.of()).forEach(use -> requireFit(use, format, spec));
    }

    private static void requireFit(MemberUse use, IdFormat format, TagSpec spec) {
        if (use.type() == String.class) {
            return;
        }
        String problem = use.member() + " has the type " + use.type().getSimpleName() + ", which the IDs of tag "
                + quote(spec.tag()) + " don't fit.";
        if (use.type() == Integer.class && spec.strategy().name().equals(SnowflakeStrategy.NAME)) {
            throw new SetupException(problem, "A snowflake ID needs more than 32 bits. Make it a Long or a String.");
        }
        String whyNot = spec.strategy().scopeFormats() ? SeriesStrategy.whyNotLong(spec.tag()) : format.whyNotLong();
        if (whyNot != null) {
            throw new SetupException(problem, whyNot);
        }
        long start = Math.min(spec.settings().start(), format.maxNumber());
        if (use.type() == Integer.class
                && format.printer(LocalDate.now(spec.settings().zone()).withDayOfYear(1))
                                .toLong(start)
                        > Integer.MAX_VALUE) {
            throw new SetupException(
                    problem,
                    "Make it a Long or a String. Or shorten the date, or lower start or "
                            + format.names().width() + ".");
        }
    }
}
