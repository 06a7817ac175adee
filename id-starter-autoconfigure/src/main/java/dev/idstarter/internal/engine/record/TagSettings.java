package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The checked settings that every strategy has.
 *
 * @param openPrefix whether the format's prefix, and {@code openWidth} whether its width, was left to the store's rows
 */
public record TagSettings(
        IdFormat format,
        boolean openPrefix,
        boolean openWidth,
        ZoneId zone,
        long start,
        @Nullable String description,
        boolean createMissing) {

    /** For a tag that no configuration lists. It may not be created. */
    public static TagSettings found(IdFormat format, boolean openPrefix, boolean openWidth, ZoneId zone) {
        return new TagSettings(format, openPrefix, openWidth, zone, 1, null, false);
    }

    public String tag() {
        return format.tag();
    }

    public Reset reset() {
        return format.reset();
    }

    /** Null if it was left open. */
    public @Nullable String prefix() {
        return openPrefix ? null : format.prefix();
    }

    /** Null if it was left open. */
    public @Nullable Integer digits() {
        return openWidth ? null : format.digits();
    }

    /** The format, with these values for what the settings leave open. */
    public IdFormat format(String otherPrefix, int otherDigits) {
        IdFormat prefixed = openPrefix ? format.withPrefix(otherPrefix) : format;
        return openWidth ? prefixed.withDigits(otherDigits) : prefixed;
    }

    public void requireCreatable(String store) {
        if (!createMissing) {
            throw new SetupException(
                    "The " + store + " store has never seen tag " + quote(tag())
                            + ", and id-starter.create-missing is false.",
                    "Check the tag's spelling and the store's address. If the tag is new, insert its counter or start"
                            + " once with id-starter.create-missing=true.");
        }
    }

    public CounterKey key(LocalDate period) {
        return new CounterKey(tag(), reset(), period);
    }
}
