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

    /**
     * Gives an ID now to each unset {@code @GeneratedSequence} field of the entity itself, deferred or not. The caller
     * saves the result. A gapless number is taken out again if the transaction rolls back, as at an insert.
     *
     * @return the entity, or a filled copy of an immutable one
     * @throws IllegalArgumentException if the entity's class has no such field
     * @throws UnsupportedOperationException in an application's own implementation that does not override this
     */
    default <T> T assign(T entity) {
        throw new UnsupportedOperationException(getClass().getName()
                + " can't fill entities. Implement assign in it, or use the starter's own IdGenerators bean.");
    }

    /** The configured tags, followed by those that {@link #get} has discovered so far. */
    Set<String> tags();
}
