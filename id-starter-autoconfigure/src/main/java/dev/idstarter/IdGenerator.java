package dev.idstarter;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Issues the IDs of one tag, each once, to any number of threads. Each tag is a bean named {@code <tag>IdGenerator} with
 * the qualifier {@code <tag>}.
 *
 * <p>A call that can't issue throws an {@link IdGenerationException} within {@code id-starter.timeout}. An ID stays used
 * when the caller's transaction rolls back.
 */
public interface IdGenerator {

    /** The tag, as it is written in the configuration. */
    String tag();

    /**
     * The next ID without its prefix, such as {@code 2018073000000054}.
     *
     * @throws IdGenerationException also when the tag's format can't be a {@code long}
     */
    long nextLong();

    /** The next ID: prefix, date, padded number and check digit, each if configured. */
    String nextString();

    /**
     * A batch of IDs as {@link #nextLong()} gives them.
     *
     * @throws IllegalArgumentException unless {@code count} is 1 to 100,000
     */
    default long[] nextLongs(int count) {
        return LongStream.generate(this::nextLong).limit(checked(count)).toArray();
    }

    /**
     * A batch of IDs as {@link #nextString()} gives them.
     *
     * @throws IllegalArgumentException unless {@code count} is 1 to 100,000
     */
    default List<String> nextStrings(int count) {
        return Stream.generate(this::nextString).limit(checked(count)).toList();
    }

    /**
     * Splits an ID that {@link #nextString()} could have returned. It checks the form, not whether the ID was issued.
     * The default reads a bare number.
     *
     * @throws IllegalArgumentException naming what is wrong with the text
     */
    default ParsedId parse(String id) {
        if (!given(id).matches("[0-9]+")) {
            throw new IllegalArgumentException("An ID of tag '" + tag() + "' has only the digits 0 to 9.");
        }
        return new ParsedId(id, "", null, Map.of(), Long.parseLong(id));
    }

    /**
     * As {@link #parse}, for an ID as a person types or pastes it: in any letter case, with spaces, with missing or extra
     * separators, and with O for 0 and I or L for 1. {@link ParsedId#id()} is the ID as it was issued. The default knows no
     * format, so it mends only a bare number, and strips the spaces around anything else.
     *
     * @throws IllegalArgumentException naming what is wrong: the length, a character or the check digit. Text with two
     *     readings, or of more than 256 characters, is refused too
     */
    default ParsedId read(String text) {
        if (given(text).length() > 256) {
            throw new IllegalArgumentException("An ID of tag '" + tag() + "' has at most 256 characters.");
        }
        String id = text.strip();
        ParsedId parts;
        try {
            parts = parse(id);
        } catch (IllegalArgumentException e) {
            id = id.replaceAll("[\\s\\p{Z}\\p{Pd}_.,/]", "")
                    .replaceAll("[Oo]", "0")
                    .replaceAll("[IiLl]", "1");
            if (!id.matches("[0-9]+")) {
                throw e;
            }
            parts = parse(id);
        }
        return new ParsedId(id, parts.prefix(), parts.date().orElse(null), parts.scope(), parts.number());
    }

    private String given(@Nullable String text) {
        if (text == null) {
            throw new IllegalArgumentException("Tag '" + tag() + "' was given null in place of an ID.");
        }
        return text;
    }

    private static int checked(int count) {
        if (count < 1 || count > 100_000) {
            throw new IllegalArgumentException("A batch is 1 to 100,000 IDs, but count is " + count + ".");
        }
        return count;
    }
}
