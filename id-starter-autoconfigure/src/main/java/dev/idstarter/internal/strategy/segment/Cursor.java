package dev.idstarter.internal.strategy.segment;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * The one field that all callers write, on a cache line of its own, so that writing it evicts nothing that they only
 * read. The JVM lays out fields of one size in their order, and a subclass's after them.
 */
@SuppressWarnings("unused")
abstract class Cursor {

    static final AtomicLongFieldUpdater<Cursor> POSITION = AtomicLongFieldUpdater.newUpdater(Cursor.class, "position");

    // Fills the gap after the header, which a subclass's field would otherwise take.
    private int gap;
    private long before1, before2, before3, before4, before5, before6, before7;
    volatile long position;
    private long after1, after2, after3, after4, after5, after6, after7;
}
