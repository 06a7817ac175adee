package dev.idstarter.internal.engine.store;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagSettings;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One named store that this process uses: its driver, its threads, and the lanes that all its tags share. */
public final class OpenStore implements AutoCloseable {

    /** Start-up pays for loading drivers and for first connections, which a short timeout is not meant to cover. */
    private static final Duration FIRST_REPLY = Duration.ofSeconds(10);

    private final StoreDriver driver;
    private final StoreExecutor executor;
    private final Duration startupTimeout;
    private final StoreLane checks;
    private final StoreLane startUp;

    public OpenStore(StoreDriver driver, StoreExecutor executor, Duration startupTimeout) {
        this.driver = driver;
        this.executor = executor;
        this.startupTimeout = startupTimeout;
        this.checks = new StoreLane("the check of the counters", executor);
        this.startUp = new StoreLane("start-up", executor);
    }

    public String name() {
        return executor.store();
    }

    public StoreDriver driver() {
        return driver;
    }

    public StoreExecutor executor() {
        return executor;
    }

    /** The lane of the regular checks. */
    public StoreLane checks() {
        return checks;
    }

    /** Only in a store that keeps state records can a tag be moved, resumed, or stopped on all nodes. */
    public boolean keepsRecords() {
        return driver.records() != null;
    }

    /** Only for a store that {@link #keepsRecords}. */
    public RecordStore records() {
        return Objects.requireNonNull(driver.records());
    }

    /** The part of this store that holds a strategy's counters. Refuses a store that has none. */
    public <S extends CounterStore<?>> S counterStore(Class<S> type, String tag, String strategy) {
        S counterStore = driver.counterStore(type, "tag " + quote(tag));
        if (counterStore == null) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has strategy " + strategy + ", which can't use the " + name() + " store.",
                    "Change " + property(tag, "store") + " or " + property(tag, "strategy") + ".");
        }
        return counterStore;
    }

    /** As {@link StoreDriver#complete}. Runs on a store thread. */
    public List<TagSettings> complete(List<TagSettings> tags) {
        List<TagSettings> complete = driver.complete(tags);
        // A store that describes its tags tells its time only with them. The others have told it on connecting.
        if (!complete.equals(tags)) {
            readClock();
        }
        return complete;
    }

    /** Asks the store for its time. Runs on a store thread. */
    public void readClock() {
        driver.time().ifPresent(executor.clock()::storeSays);
    }

    /**
     * Runs a step of start-up on the store's threads, and tries again for {@code id-starter.startup-timeout}.
     *
     * @param purpose completes "Could not ..."
     */
    public <T> T atStartUp(String purpose, Supplier<T> work) {
        return beginAtStartUp(purpose, work).get();
    }

    /** As {@link #atStartUp}, but only the result waits, so that several steps can run at once. */
    public <T> Supplier<T> beginAtStartUp(String purpose, Supplier<T> work) {
        Duration each = firstReply(executor.timeout());
        CompletableFuture<T> result = startUp.start(purpose, startupTimeout, each, work);
        return () -> startUp.await(purpose, result, startupTimeout.plus(each));
    }

    /** As {@link #atStartUp}, with one attempt. */
    public <T> T once(String purpose, Supplier<T> work) {
        return startUp.await(purpose, startUp.start(purpose, Duration.ZERO, FIRST_REPLY, work), FIRST_REPLY);
    }

    /** How long one attempt at a step of start-up may take. */
    public static Duration firstReply(Duration timeout) {
        return timeout.compareTo(FIRST_REPLY) > 0 ? timeout : FIRST_REPLY;
    }

    @Override
    public void close() {
        executor.close();
        driver.close();
    }
}
