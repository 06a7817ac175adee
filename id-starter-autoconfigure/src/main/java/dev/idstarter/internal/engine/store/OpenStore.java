package dev.idstarter.internal.engine.store;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.guard.Verifier;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagSettings;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** One named store: its driver, its threads and clock, and the rounds in which its tags are checked. */
public final class OpenStore implements AutoCloseable {

    /** Start-up pays for loading drivers and for first connections, which a short timeout is not meant to cover. */
    private static final Duration FIRST_REPLY = Duration.ofSeconds(10);

    private final StoreDriver driver;
    private final StoreExecutor executor;
    private final Duration verifyInterval;
    private final Duration startupTimeout;
    private final ThreadShare checks;
    private final ThreadShare openings;
    private final IdentityHashMap<CounterStore<?>, Verifier<?>> verifiers = new IdentityHashMap<>();

    public OpenStore(StoreDriver driver, StoreExecutor executor, Duration verifyInterval, Duration startupTimeout) {
        this.driver = driver;
        this.executor = executor;
        this.verifyInterval = verifyInterval;
        this.startupTimeout = startupTimeout;
        this.checks = new ThreadShare(executor, StoreExecutor.THREADS / 2);
        this.openings = new ThreadShare(executor, StoreExecutor.THREADS - 1);
    }

    public String name() {
        return executor.store();
    }

    public StoreDriver driver() {
        return driver;
    }

    public RecordStore records() {
        return driver.records();
    }

    public StoreExecutor executor() {
        return executor;
    }

    /** A strategy's steps in this store. Refuses a store that has none. */
    public <S extends CounterStore<?>> S counterStore(Class<S> type, String tag, Strategy strategy) {
        S counterStore = driver.counterStore(type, "tag " + quote(tag));
        if (counterStore == null) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has strategy " + strategy.name() + ", which can't use the " + name()
                            + " store.",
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
        CompletableFuture<T> result = openings.retrying(purpose, startupTimeout, each, work);
        return () -> await(purpose, result, startupTimeout.plus(each));
    }

    /** How long one attempt at a step of start-up may take. */
    public static Duration firstReply(Duration timeout) {
        return timeout.compareTo(FIRST_REPLY) > 0 ? timeout : FIRST_REPLY;
    }

    /** As {@link #atStartUp}, with one attempt. */
    public <T> T once(String purpose, Supplier<T> work) {
        return await(purpose, openings.retrying(purpose, Duration.ZERO, FIRST_REPLY, work), FIRST_REPLY);
    }

    /** Starts work that is safe to repeat, and tries again for {@code id-starter.timeout}. */
    public <T> CompletableFuture<T> start(String purpose, Supplier<T> work) {
        return openings.retrying(purpose, executor.timeout(), executor.timeout(), work);
    }

    /** As {@link #start}, and waits for the result. */
    public <T> T call(String purpose, Supplier<T> work) {
        return await(purpose, start(purpose, work), executor.timeout().multipliedBy(2));
    }

    /** Waits for what {@link #start} has begun. A refusal is thrown as it is. */
    public <T> T await(String purpose, CompletableFuture<T> result, Duration limit) {
        try {
            return result.get(limit.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw executor.failedTo(purpose, e);
        } catch (TimeoutException e) {
            throw executor.failedTo(purpose, StoreExecutor.noReply(limit));
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IdGenerationException failure ? failure : executor.failedTo(purpose, e);
        }
    }

    @SuppressWarnings("unchecked") // each verifier is kept under the steps that it was made for
    public synchronized <C> Verifier<C> verifierOf(CounterStore<C> counterStore) {
        return (Verifier<C>) verifiers.computeIfAbsent(
                counterStore, same -> new Verifier<>(this, counterStore, checks, verifyInterval));
    }

    @Override
    public void close() {
        executor.close();
        driver.close();
    }
}
