package dev.idstarter.internal.engine.tag;

import dev.idstarter.IdGenerationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether a tag may issue on this node.
 *
 * <p>Invariant: the permit is replaced before the listener is told, and the listener drops what the engine holds under the
 * lock under which it also accepts replies. So numbers asked for with an older permit are either dropped or never accepted.
 */
public final class Gate {

    /** The state of the gate from one change to the next; compared by identity. */
    public static final class Permit {
        private final @Nullable Supplier<IdGenerationException> refusal;

        private Permit(@Nullable Supplier<IdGenerationException> refusal) {
            this.refusal = refusal;
        }

        public boolean isShut() {
            return refusal != null;
        }

        /** What to throw; null while the gate is open. */
        public @Nullable Supplier<IdGenerationException> refusal() {
            return refusal;
        }

        public Permit requireOpen() {
            if (refusal != null) {
                throw refusal.get();
            }
            return this;
        }
    }

    private volatile Permit permit = new Permit(null);
    private volatile Runnable listener = () -> {};
    private boolean closed;

    public void onChange(Runnable listener) {
        this.listener = listener;
    }

    public Permit permit() {
        return permit;
    }

    public boolean isCurrent(Permit taken) {
        return taken == permit;
    }

    /** Returns whether the gate was open. */
    public synchronized boolean shut(Supplier<IdGenerationException> refusal) {
        boolean wasOpen = !permit.isShut();

        change(refusal);
        return wasOpen;
    }

    public synchronized void reopen() {
        change(null);
    }

    /** Drops what is held, and outdates the replies that are on their way. */
    public synchronized void renew() {
        change(permit.refusal);
    }

    public synchronized void close(Supplier<IdGenerationException> refusal) {
        change(refusal);
        closed = true;
    }

    private void change(@Nullable Supplier<IdGenerationException> refusal) {
        if (!closed) {
            permit = new Permit(refusal);
            listener.run();
        }
    }
}
