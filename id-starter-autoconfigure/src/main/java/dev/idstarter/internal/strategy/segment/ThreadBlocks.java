package dev.idstarter.internal.strategy.segment;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calling thread's block. A thread-local lookup is a large part of a call, so busy threads also have a
 * seat in a small table.
 *
 * <p>Invariant: a thread gets only a block that refers to it. Its number merely says where to look, so threads may share
 * a seat, and the table needs no lock: whoever finds another's block there, or none, asks the thread-local.
 */
final class ThreadBlocks {

    private static final int SEATS = 256;

    /** Opaque access, so that a thread never gets back a block that it has seen replaced: pools erase thread-locals. */
    private static final VarHandle SEAT = MethodHandles.arrayElementVarHandle(ThreadBlock[].class);

    private final @Nullable ThreadBlock[] seats = new ThreadBlock[SEATS];

    // One per tag by design, and a block refers to nothing that would keep this object alive.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<ThreadBlock> blocks;

    ThreadBlocks(HeldNumbers numbers) {
        this.blocks = ThreadLocal.withInitial(() -> new ThreadBlock(numbers.day));
    }

    ThreadBlock mine() {
        Thread thread = Thread.currentThread();
        ThreadBlock seated = (ThreadBlock) SEAT.getOpaque(seats, seatOf(thread));
        return seated != null && seated.refersTo(thread) ? seated : blocks.get();
    }

    /** Gives the calling thread's block its seat. Every thread reads the table, so this is for rare moments. */
    void seat(ThreadBlock mine) {
        int seat = seatOf(Thread.currentThread());
        if ((ThreadBlock) SEAT.getOpaque(seats, seat) != mine) {
            SEAT.setOpaque(seats, seat, mine);
        }
    }

    private static int seatOf(Thread thread) {
        return (int) thread.getId() & (SEATS - 1);
    }
}
