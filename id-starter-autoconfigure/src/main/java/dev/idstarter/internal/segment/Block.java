package dev.idstarter.internal.segment;

import dev.idstarter.internal.format.Stamp;
import java.lang.ref.WeakReference;

/**
 * The numbers from {@code next} up to {@code end} that one thread holds. It refers to that thread, weakly, so that one
 * that has ended is not kept in memory. Other threads read only that reference.
 *
 * <p>What each call writes has a cache line of its own, since the collector may move two threads' blocks side by side.
 */
@SuppressWarnings("unused")
final class Block extends WeakReference<Thread> {

    private long before1, before2, before3, before4, before5, before6, before7;
    long next;
    long end;
    long used;
    private long after1, after2, after3, after4, after5;

    Day day;
    Stamp stamp;

    /** An empty block for the calling thread. */
    Block(Day day) {
        super(Thread.currentThread());
        this.day = day;
        this.stamp = day.stamp.copy();
    }
}
