package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.registry.TagSpec;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Checks the uses of tags against the configuration, and again once the rows have settled a tag's width. */
final class ConfiguredCatalog implements TagCatalog {

    private record Use(Class<?> type, String member) {}

    private final Settings settings;
    private final Map<String, List<Use>> uses = new ConcurrentHashMap<>();
    private final Map<String, IdFormat> settled = new ConcurrentHashMap<>();

    ConfiguredCatalog(Settings settings) {
        this.settings = settings;
    }

    @Override
    public void check(String tag, Class<?> type, String member) {
        TagSpec config = settings.tags().get(tag);
        if (config == null) {
            if (settings.shared().discoverTags() && TagNames.isValid(tag)) {
                return;
            }
            throw new SetupException(
                    member + " names the tag " + quote(tag) + ", which is not configured.",
                    "Add it under id-starter.tags, or use one of "
                            + quote(String.join(", ", settings.tags().keySet()))
                            + ". Boot 3.5 drops a tag that is written as {}; give it a property.");
        }
        Use use = new Use(type, member);
        uses.computeIfAbsent(tag, name -> new CopyOnWriteArrayList<>()).add(use);
        IdFormat narrowest = config.strategy().format(config.settings());
        requireFit(use, settled.getOrDefault(tag, narrowest), config);
    }

    void settle(TagSpec config, IdFormat format) {
        settled.put(config.tag(), format);
        uses.getOrDefault(config.tag(), List.of()).forEach(use -> requireFit(use, format, config));
    }

    private static void requireFit(Use use, IdFormat format, TagSpec config) {
        if (use.type() == String.class) {
            return;
        }
        String problem = use.member() + " has the type " + use.type().getSimpleName() + ", which the IDs of tag "
                + quote(config.tag()) + " don't fit.";
        String whyNot = format.whyNotLong();
        if (whyNot != null) {
            throw new SetupException(problem, whyNot);
        }
        long start = Math.min(config.settings().start(), format.maxNumber());
        if (use.type() == Integer.class
                && format.stamp(LocalDate.now(config.settings().zone()).withDayOfYear(1))
                                .toLong(start)
                        > Integer.MAX_VALUE) {
            throw new SetupException(
                    problem,
                    "Make it a Long or a String, or shorten " + property(config.tag(), "digits")
                            + ", start or the date.");
        }
    }
}
