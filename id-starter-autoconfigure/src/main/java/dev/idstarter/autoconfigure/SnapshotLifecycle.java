package dev.idstarter.autoconfigure;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.registry.RegistryOwner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Closes the starter's connections when the context is stopped, since an open socket fails a checkpoint. Drops what the
 * tags hold when it is started again, as it is in each copy of a process that CRaC or SnapStart has restored. It stops
 * after every other bean, and starts before them. The stop that precedes closing does nothing: beans may still need IDs.
 */
final class SnapshotLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {

    private final RegistryOwner owner;
    private final ApplicationContext context;
    private volatile boolean running;
    private volatile boolean closing;

    /** Spring can take its snapshot before the first start. */
    private volatile boolean mayBeACopy = DefaultLifecycleProcessor.ON_REFRESH_VALUE.equalsIgnoreCase(
            SpringProperties.getProperty(DefaultLifecycleProcessor.CHECKPOINT_PROPERTY_NAME));

    SnapshotLifecycle(RegistryOwner owner, ApplicationContext context) {
        this.owner = owner;
        this.context = context;
        if (!owner.registry().tags().isEmpty()) {
            requireRestartAfterSnapshot(context.getEnvironment());
        }
        if (mayBeACopy) {
            owner.registry().suspend();
        }
    }

    /** Spring hears of a snapshot only through this library. */
    private static void requireRestartAfterSnapshot(Environment environment) {
        if ("snap-start".equals(environment.getProperty("AWS_LAMBDA_INITIALIZATION_TYPE"))
                && !ClassUtils.isPresent("org.crac.Core", DefaultLifecycleProcessor.class.getClassLoader())) {
            throw new SetupException(
                    "This function uses SnapStart, but Spring would not notice the snapshot, so every copy of the process"
                            + " would issue the same IDs.",
                    "Add the dependency org.crac:crac.");
        }
    }

    /** A child context's event arrives here too. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            closing = true;
        }
    }

    @Override
    public void start() {
        if (mayBeACopy) {
            owner.registry().unsuspend();
            owner.registry().dropHeld();
        }
        mayBeACopy = true;
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        if (!closing) {
            owner.registry().suspend();
        }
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
