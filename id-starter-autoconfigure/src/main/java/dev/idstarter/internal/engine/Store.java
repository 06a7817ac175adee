package dev.idstarter.internal.engine;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.SetupException;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** One named store: its driver, its threads and clock, and the rounds in which its tags are checked. */
public final class Store implements AutoCloseable {

    /** Start-up pays for loading drivers and for first connections, which a short timeout is not meant to cover. */
    private static final Duration FIRST_REPLY = Duration.ofSeconds(10);

    private final StoreDriver driver;
    private final StoreLink link;
    private final Duration verifyInterval;
    private final Duration startupTimeout;
    private final ThreadShare checks;
    private final ThreadShare openings;
    private final IdentityHashMap<CounterStore<?>, Verifier<?>> verifiers = new IdentityHashMap<>();

    public Store(StoreDriver driver, StoreLink link, Duration verifyInterval, Duration startupTimeout) {
        this.driver = driver;
        this.link = link;
        this.verifyInterval = verifyInterval;
        this.startupTimeout = startupTimeout;
        this.checks = new ThreadShare(link, StoreLink.THREADS / 2);
        this.openings = new ThreadShare(link, StoreLink.THREADS - 1);
    }

    public String name() {
        return link.store();
    }

    public StoreDriver driver() {
        return driver;
    }

    public RecordStore records() {
        return driver.records();
    }

    public StoreLink link() {
        return link;
    }

    /** A strategy's steps in this store. Refuses a store that has none. */
    public <S extends CounterStore<?>> S steps(Class<S> type, String tag, Strategy strategy) {
        S steps = driver.steps(type, "tag " + quote(tag));
        if (steps == null) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has strategy " + strategy.name() + ", which can't use the " + name()
                            + " store.",
                    "Change " + property(tag, "store") + " or " + property(tag, "strategy") + ".");
        }
        return steps;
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
        driver.time().ifPresent(link.clock()::storeSays);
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
        Duration each = firstReply(link.timeout());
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
        return openings.retrying(purpose, link.timeout(), link.timeout(), work);
    }

    /** As {@link #start}, and waits for the result. */
    public <T> T call(String purpose, Supplier<T> work) {
        return await(purpose, start(purpose, work), link.timeout().multipliedBy(2));
    }

    /** Waits for what {@link #start} has begun. A refusal is thrown as it is. */
    public <T> T await(String purpose, CompletableFuture<T> result, Duration limit) {
        try {
            return result.get(limit.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw link.failedTo(purpose, e);
        } catch (TimeoutException e) {
            throw link.failedTo(purpose, StoreLink.noReply(limit));
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IdGenerationException failure ? failure : link.failedTo(purpose, e);
        }
    }

    @SuppressWarnings("unchecked") // each verifier is kept under the steps that it was made for
    synchronized <C> Verifier<C> verifierOf(CounterStore<C> steps) {
        return (Verifier<C>)
                verifiers.computeIfAbsent(steps, same -> new Verifier<>(this, steps, checks, verifyInterval));
    }

    @Override
    public void close() {
        link.close();
        driver.close();
    }
}
