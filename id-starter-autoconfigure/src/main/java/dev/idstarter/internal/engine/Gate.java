package dev.idstarter.internal.engine;

import dev.idstarter.IdGenerationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether a tag may issue on this node.
 *
 * <p>Invariant: the pass is replaced before the listener is told, and the listener drops what the engine holds under the
 * lock under which it also accepts replies. So numbers asked for with an older pass are either dropped or never accepted.
 */
public final class Gate {

    /** The state of the gate from one change to the next; compared by identity. */
    public static final class Pass {
        private final @Nullable Supplier<IdGenerationException> refusal;

        private Pass(@Nullable Supplier<IdGenerationException> refusal) {
            this.refusal = refusal;
        }

        public boolean isShut() {
            return refusal != null;
        }

        /** What to throw; null while the gate is open. */
        public @Nullable Supplier<IdGenerationException> refusal() {
            return refusal;
        }

        public Pass requireOpen() {
            if (refusal != null) {
                throw refusal.get();
            }
            return this;
        }
    }

    private final TagMonitor monitor;
    private volatile Pass pass = new Pass(null);
    private volatile Runnable listener = () -> {};
    private boolean closed;

    public Gate(TagMonitor monitor) {
        this.monitor = monitor;
    }

    public void onChange(Runnable listener) {
        this.listener = listener;
    }

    public Pass pass() {
        return pass;
    }

    public boolean isCurrent(Pass taken) {
        return taken == pass;
    }

    /** Returns whether the gate was open. */
    public synchronized boolean shut(Supplier<IdGenerationException> refusal, String summary) {
        boolean wasOpen = !pass.isShut();
        monitor.error(summary);
        change(refusal);
        return wasOpen;
    }

    synchronized void reopen() {
        change(null);
    }

    /** Outdates the replies that are on their way. */
    synchronized void renew() {
        change(pass.refusal);
    }

    synchronized void close(Supplier<IdGenerationException> refusal) {
        change(refusal);
        closed = true;
    }

    private void change(@Nullable Supplier<IdGenerationException> refusal) {
        if (!closed) {
            pass = new Pass(refusal);
            listener.run();
        }
    }
}
