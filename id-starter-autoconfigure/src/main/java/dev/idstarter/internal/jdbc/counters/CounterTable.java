package dev.idstarter.internal.jdbc.counters;

import dev.idstarter.internal.engine.store.CounterStore;

/** One strategy's counter store on its table. */
public interface CounterTable<C> extends CounterStore<C> {

    /**
     * Refuses a table that it can't work on. Does no I/O.
     *
     * @param neededBy the tag to name
     */
    void requireTable(String neededBy);

    /** A proxy may send a plain read to a replica. */
    @Override
    default boolean mayLag() {
        return true;
    }
}
