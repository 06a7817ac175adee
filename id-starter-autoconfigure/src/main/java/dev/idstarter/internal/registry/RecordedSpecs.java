package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.format.FormatSettings;
import dev.idstarter.internal.format.IdFormat;
import java.time.ZoneId;

/** Describes a tag that no configuration lists, from what its store has. */
record RecordedSpecs(RegistryHost host, ZoneId zone) {

    /** A spec that is complete enough to issue IDs. */
    TagSpec of(String store, TagRecord record) {
        if (record.settings().isScrambled()) {
            throw new SetupException(
                    "Tag " + quote(record.tag()) + " scrambles its numbers, and the store does not hold the key.",
                    "List the tag under id-starter.tags, with " + property(record.tag(), "scramble-key") + ".");
        }
        return outlineOf(store, record);
    }

    /** A spec that is only good for reading the tag's counters, which takes no scramble key. */
    TagSpec outlineOf(String store, TagRecord record) {
        String prefix = FormatHistory.prefixOf(record);
        TagSettings settings =
                TagSettings.found(record.settings().outline(record.tag(), prefix), prefix == null, false, zone);
        return new TagSpec(settings, named(record.settings().strategy(), record.tag()), store, null, null, false, true);
    }

    /** For rows that older code has left: the strategy's defaults. */
    TagSpec ofRows(TagPlace place, String name) {
        Strategy strategy = named(name, place.tag());
        IdFormat format = IdFormat.of(FormatSettings.shortForm(place.tag(), strategy.datePattern()));
        return new TagSpec(
                TagSettings.found(format, true, true, zone), strategy, place.store(), null, null, false, true);
    }

    private Strategy named(String strategy, String tag) {
        Strategy found = host.strategy(strategy);
        if (found == null) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has the strategy " + quote(strategy)
                            + ", so it can't be discovered or moved.",
                    "List it under id-starter.tags, in the store that it has.");
        }
        return found;
    }
}
