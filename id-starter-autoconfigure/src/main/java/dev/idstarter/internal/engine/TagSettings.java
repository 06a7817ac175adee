package dev.idstarter.internal.engine;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.DatePattern;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The checked settings that both strategies have. A null prefix or width was left to the rows or the default. */
public record TagSettings(
        String tag,
        @Nullable String prefix,
        DatePattern pattern,
        Reset reset,
        @Nullable Integer digits,
        boolean luhn,
        ZoneId zone,
        long start,
        @Nullable String description,
        boolean createMissing) {

    /** The format, with these values for what the settings leave open. */
    public IdFormat format(String otherPrefix, int otherDigits) {
        int width = digits != null ? digits : otherDigits;
        return new IdFormat(tag, prefix != null ? prefix : otherPrefix, pattern, reset, width, luhn, width, width);
    }

    public void requireCreatable(String store) {
        if (!createMissing) {
            throw new SetupException(
                    "The " + store + " store has never seen tag " + quote(tag)
                            + ", and id-starter.create-missing is false.",
                    "Check the tag's spelling and the store's address. If the tag is new, insert its counter or start"
                            + " once with id-starter.create-missing=true.");
        }
    }

    public LocalDate dayAt(long millis) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone);
    }

    public long startOf(LocalDate day) {
        return day.atStartOfDay(zone).toInstant().toEpochMilli();
    }

    public long endOf(LocalDate period) {
        return startOf(reset.after(period));
    }
}
