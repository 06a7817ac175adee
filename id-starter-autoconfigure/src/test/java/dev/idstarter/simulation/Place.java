package dev.idstarter.simulation;

/** A tag's name and store, to which its counters belong. */
record Place(String store, String name) {

    @Override
    public String toString() {
        return store + ":" + name;
    }
}
