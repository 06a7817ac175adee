package dev.idstarter;

import java.util.Set;

/** Finds a tag's generator by name, for code that learns the tag at run time. */
public interface IdGenerators {

    /**
     * The generator of a tag. Names are case-sensitive.
     *
     * @throws UnknownTagException if there is no such tag
     */
    IdGenerator get(String tag);

    /**
     * The generator of a tag with {@code strategy: series}.
     *
     * @throws UnknownTagException if there is no such tag, or it is no series
     */
    default IdSeries series(String tag) {
        if (get(tag) instanceof IdSeries series) {
            return series;
        }
        throw new UnknownTagException("Tag '" + tag + "' is no series. Give it strategy: series, or use get.");
    }

    /** The configured tags, followed by those that {@link #get} has discovered so far. */
    Set<String> tags();
}
