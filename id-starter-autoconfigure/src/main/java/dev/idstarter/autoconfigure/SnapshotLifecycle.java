package dev.idstarter.autoconfigure;

import dev.idstarter.internal.registry.Registry;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;

/**
 * Drops what the tags hold when the context is started again, as it is in each copy of a process that CRaC or SnapStart
 * has restored. It starts before every other bean. Stopping drops nothing: that also precedes closing, when beans may
 * still need IDs and a store's client may have stopped already.
 */
final class SnapshotLifecycle implements SmartLifecycle {

    private final Registry registry;
    private volatile boolean running;

    /** Spring can take its snapshot before the first start. */
    private volatile boolean mayBeACopy = DefaultLifecycleProcessor.ON_REFRESH_VALUE.equalsIgnoreCase(
            SpringProperties.getProperty(DefaultLifecycleProcessor.CHECKPOINT_PROPERTY_NAME));

    SnapshotLifecycle(Registry registry) {
        this.registry = registry;
    }

    @Override
    public void start() {
        if (mayBeACopy) {
            registry.dropHeld();
        }
        mayBeACopy = true;
        running = true;
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Spring 7 pauses a test's context between classes, and nothing is copied then. */
    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }
}
