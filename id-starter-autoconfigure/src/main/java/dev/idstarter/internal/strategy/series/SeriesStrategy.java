package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;

/**
 * Keeps one row per scope and period, and no number in memory.
 *
 * @param gapless whether a number is part of the caller's transaction
 * @param scopeFormats whether each scope may choose a format of its own
 */
public record SeriesStrategy(boolean gapless, boolean scopeFormats) implements Strategy {

    public static final String NAME = "series";

    @Override
    public String name() {
        return NAME;
    }

    /** Why the IDs of a tag with {@code scope-formats} are no longs. */
    public static String whyNotLong(String tag) {
        return "The IDs of tag " + quote(tag)
                + " can't be a long: it has scope-formats, so a scope may choose any text. Use them as strings.";
    }

    @Override
    public void check(TagSettings settings) {
        String tag = settings.tag();
        String remove = "remove " + property(tag, "scope-formats") + ".";
        if (scopeFormats && !gapless && settings.format().scope().isEmpty()) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has scope-formats, but no scope.",
                    "Set " + property(tag, "scope") + ", or " + remove);
        }
        if (scopeFormats && settings.format().isScrambled()) {
            throw new SetupException(
                    "Tag " + quote(tag)
                            + " has scope-formats and a scramble-key. Scrambled numbers have one width and period for life, so no scope could choose its own.",
                    "Remove the key, or " + remove);
        }
    }

    @Override
    public boolean keepsRowsWhenRenamed() {
        return true;
    }

    @Override
    public boolean numbersOtherDays() {
        return true;
    }

    @Override
    public Setup<?> setup(TagSettings settings, OpenStore store) {
        SeriesStore counterStore = store.counterStore(SeriesStore.class, settings.tag(), NAME);
        if (scopeFormats) {
            counterStore.requireFormatTable("the scope-formats of tag " + quote(settings.tag()));
        }
        return new SeriesCounters(
                settings, store, counterStore, gapless ? counterStore.callersRows(settings.tag()) : null, scopeFormats);
    }
}
