package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.format.IdPrinter;
import java.lang.ref.WeakReference;

/**
 * The numbers from {@code next} up to {@code end} that one thread holds. It refers to that thread, weakly, so that one
 * that has ended is not kept in memory. Other threads read only that reference.
 *
 * <p>What each call writes has a cache line of its own, since the collector may move two threads' blocks side by side.
 */
@SuppressWarnings("unused")
final class ThreadBlock extends WeakReference<Thread> {

    private long before1, before2, before3, before4, before5, before6, before7;
    long next;
    long end;
    long used;
    private long after1, after2, after3, after4, after5;

    IssueDay day;
    IdPrinter printer;

    /** An empty block for the calling thread. */
    ThreadBlock(IssueDay day) {
        super(Thread.currentThread());
        this.day = day;
        this.printer = day.printer.copy();
    }
}
