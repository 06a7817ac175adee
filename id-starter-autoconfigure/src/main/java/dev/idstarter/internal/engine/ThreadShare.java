package dev.idstarter.internal.engine;

import dev.idstarter.internal.engine.StoreLink.Outcome;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Keeps one tag from taking all of a store's threads. An overdue attempt is retried while it still holds its thread, so
 * without a limit one locked row or one hanging counter would hold up every other tag.
 */
final class ThreadShare {

    private static final int MOST = StoreLink.THREADS - 1;

    private final StoreLink link;
    private final Queue<Runnable> parked = new ArrayDeque<>(0);
    private int taken;

    ThreadShare(StoreLink link) {
        this.link = link;
    }

    <T> void attempt(Supplier<T> work, Consumer<Outcome<T>> report) {
        Supplier<T> counted = () -> {
            try {
                return work.get();
            } finally {
                passOn();
            }
        };
        synchronized (this) {
            if (taken == MOST) {
                parked.add(() -> link.attempt(counted, report));
                return;
            }
            taken++;
        }
        link.attempt(counted, report);
    }

    private void passOn() {
        Runnable next;
        synchronized (this) {
            next = parked.poll();
            if (next == null) {
                taken--;
                return;
            }
        }
        next.run();
    }
}
