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

    /** The configured tags, followed by those that {@link #get} has discovered so far. */
    Set<String> tags();
}
