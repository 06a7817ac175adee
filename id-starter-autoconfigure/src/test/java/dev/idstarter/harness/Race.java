package dev.idstarter.harness;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** A rig that starts no thread: {@link Interleavings} plays its callers and its store on the model checker's threads. */
public final class Race extends EngineRig {

    private final Queue<Runnable> work = new ArrayDeque<>();
    private int playing;

    final List<Runnable> roles = new ArrayList<>();
    Runnable before = () -> {};
    Runnable after = () -> {};

    /** Stands in for AssertJ, which the model checker would have to step through. */
    public static void require(boolean holds, String promise) {
        if (!holds) {
            throw new AssertionError("Broken: " + promise);
        }
    }

    /** Runs on the first caller's thread before the others start. */
    public Race before(Runnable step) {
        before = step;
        return this;
    }

    public Race caller(Runnable calls) {
        playing++;
        roles.add(() -> {
            try {
                calls.run();
            } finally {
                leave();
            }
        });
        return this;
    }

    /** Adds a thread that does the store's work until the callers have ended. */
    public Race storeThread() {
        roles.add(() -> {
            for (Runnable next = awaitWork(); next != null; next = awaitWork()) {
                next.run();
            }
        });
        return this;
    }

    /** Runs on the first caller's thread when all have ended. */
    public Race after(Runnable check) {
        after = check;
        return this;
    }

    /** Does the store's waiting work on this thread. */
    @Override
    public void settle() {
        for (Runnable next = poll(); next != null; next = poll()) {
            next.run();
        }
    }

    @Override
    synchronized void spawn(Runnable task) {
        work.add(task);
        notifyAll();
    }

    private synchronized Runnable poll() {
        return work.poll();
    }

    private synchronized void leave() {
        if (--playing == 0) {
            notifyAll();
        }
    }

    private synchronized Runnable awaitWork() {
        try {
            while (work.isEmpty() && playing > 0) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return work.poll();
    }
}
