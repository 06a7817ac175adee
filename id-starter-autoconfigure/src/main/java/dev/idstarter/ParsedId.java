package dev.idstarter;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an ID, from {@link IdGenerator#parse} or {@link IdGenerator#read}. Two are equal when their prefix, date,
 * instant, scope and number are.
 */
public final class ParsedId {

    private final String id;
    private final String prefix;
    private final @Nullable LocalDate date;
    private final Map<String, String> scope;
    private final long number;
    private final @Nullable Instant instant;

    /** Takes {@code null} for the date of an ID that has none. Its {@link #id()} is only the prefix and the number. */
    public ParsedId(String prefix, @Nullable LocalDate date, long number) {
        this(prefix + number, prefix, date, Map.of(), number);
    }

    /** Takes {@code null} for the date of an ID that has none. */
    public ParsedId(String id, String prefix, @Nullable LocalDate date, Map<String, String> scope, long number) {
        this(id, prefix, date, scope, number, null);
    }

    /** For a snowflake ID, whose number is the whole ID. */
    public ParsedId(long id, Instant instant) {
        this(Long.toString(id), "", null, Map.of(), id, instant);
    }

    private ParsedId(
            String id,
            String prefix,
            @Nullable LocalDate date,
            Map<String, String> scope,
            long number,
            @Nullable Instant instant) {
        this.instant = instant;
        this.id = id;
        this.prefix = prefix;
        this.date = date;
        this.scope = Collections.unmodifiableMap(new LinkedHashMap<>(scope));
        this.number = number;
    }

    /** The ID as it was issued, however it was typed. Look it up by this. */
    public String id() {
        return id;
    }

    /** The prefix or a template's leading text, or the empty string. */
    public String prefix() {
        return prefix;
    }

    /** The first day that the ID's date denotes; empty if the tag's pattern has no year. */
    public Optional<LocalDate> date() {
        return Optional.ofNullable(date);
    }

    /** The millisecond in a snowflake ID; empty for other strategies. */
    public Optional<Instant> instant() {
        return Optional.ofNullable(instant);
    }

    /** The parts of the scope that the ID prints, by name. */
    public Map<String, String> scope() {
        return scope;
    }

    /** The counter's number: without date and check digit, and not scrambled. */
    public long number() {
        return number;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ParsedId that
                && prefix.equals(that.prefix)
                && Objects.equals(date, that.date)
                && Objects.equals(instant, that.instant)
                && scope.equals(that.scope)
                && number == that.number;
    }

    @Override
    public int hashCode() {
        return Objects.hash(prefix, date, number) + scope.hashCode();
    }

    @Override
    public String toString() {
        return "ParsedId[prefix=" + prefix + ", date=" + date + (scope.isEmpty() ? "" : ", scope=" + scope)
                + (instant == null ? "" : ", instant=" + instant) + ", number=" + number + "]";
    }
}
