package dev.idstarter.simulation;

import java.time.LocalDate;

/**
 * One ID that has left a node.
 *
 * @param tag for a remote client, its format with the place of its server's tag; for a scope that has chosen one, with that format
 * @param time on the ledger's count of events
 */
record Issue(String id, long number, int slot, Tag tag, String scope, LocalDate day, Instance node, int time) {

    Counter counter() {
        return tag.counter(scope, day);
    }

    /** The earliest time at which its number may have been reserved. */
    int reservedFrom() {
        return node.holdsNumbersOf(tag) ? node.started : time;
    }

    @Override
    public String toString() {
        return node + " with " + tag;
    }
}
