package dev.idstarter;

import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parts of an ID, from {@link IdGenerator#parse}. */
public final class ParsedId {

    private final String prefix;
    private final @Nullable LocalDate date;
    private final long number;

    /** Takes {@code null} for the date of an ID that has none. */
    public ParsedId(String prefix, @Nullable LocalDate date, long number) {
        this.prefix = prefix;
        this.date = date;
        this.number = number;
    }

    /** The prefix, or the empty string. */
    public String prefix() {
        return prefix;
    }

    /** The first day that the ID's date denotes; empty if the tag's pattern has no year. */
    public Optional<LocalDate> date() {
        return Optional.ofNullable(date);
    }

    /** The counter's number, without date and check digit. */
    public long number() {
        return number;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ParsedId id
                && prefix.equals(id.prefix)
                && Objects.equals(date, id.date)
                && number == id.number;
    }

    @Override
    public int hashCode() {
        return Objects.hash(prefix, date, number);
    }

    @Override
    public String toString() {
        return "ParsedId[prefix=" + prefix + ", date=" + date + ", number=" + number + "]";
    }
}
