package dev.idstarter;

import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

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
        if (!id.matches("[0-9]+")) {
            throw new IllegalArgumentException("An ID of tag '" + tag() + "' has only the digits 0 to 9.");
        }
        return new ParsedId("", null, Long.parseLong(id));
    }

    private static int checked(int count) {
        if (count < 1 || count > 100_000) {
            throw new IllegalArgumentException("A batch is 1 to 100,000 IDs, but count is " + count + ".");
        }
        return count;
    }
}
