package dev.idstarter.internal.entity;

import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** What a series must know of the framework's session that is about to insert an entity. */
public interface OrmSession {

    /** The connection that the row goes to, or null if the framework does not tell. */
    @Nullable
    Connection connection() throws SQLException;

    /** Reads a field of an object that may be one of the framework's proxies. */
    default @Nullable Object read(Field field, Object owner) {
        return ReflectionUtils.getField(field, owner);
    }

    /** The value that the framework will give a null property when it inserts the row; null if there is none. */
    default @Nullable Object valueAtInsert(Property property) {
        return null;
    }

    /** Reports a property that was set past the entity's own code. */
    default void changed(Object entity, String property) {}

    /**
     * A session that inserts rows during the commit runs the check after those inserts, and returns true. Others return
     * false.
     */
    default boolean checkAfterLastInsert(Runnable check) {
        return false;
    }
}
