package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idstarter.IdGenerationException;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.autoconfigure.WrittenTags.Value;
import dev.idstarter.internal.engine.Issuer;
import dev.idstarter.internal.engine.StoreLink;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagMonitor;
import dev.idstarter.internal.engine.TagRecord;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;

/**
 * Opens tags that exist only as rows. Unknown names are answered from one list of the database's tags, which is read again
 * at most once a second after a short burst, so a flood of them costs no memory and little load.
 */
final class Discovery {

    private static final String NEEDED_BY = "id-starter.discover-tags";
    private static final long NANOS_PER_LOOK = Duration.ofSeconds(1).toNanos();
    private static final int BURST = 5;

    /** Paced apart from the list, so that a flood of unknown names can't keep a real tag from its next try. */
    private record Failure(IdGenerationException cause, long nextTry) {}

    private final IdStarterProperties shared;
    private final Stores stores;
    private final Stores.Sql sql;
    private final StoreLink link;
    private final Consumer<Issuer> serve;

    private final ReentrantLock lock = new ReentrantLock();
    private final Set<String> served = new HashSet<>();
    private final Map<String, Failure> failed = new HashMap<>();
    private Map<String, Strategy> stored = Map.of();
    private @Nullable IdGenerationException listingFailure;
    private long nextLook = System.nanoTime() - BURST * NANOS_PER_LOOK;

    Discovery(IdStarterProperties shared, Stores stores, Consumer<Issuer> serve) {
        this.shared = shared;
        this.stores = stores;
        this.sql = stores.sql(NEEDED_BY);
        this.link = sql.connected().link();
        this.serve = serve;
        sql.store().requireState(NEEDED_BY, sql.mayCreate());
    }

    /** Serves the tag if the database has it. */
    void look(String tag) {
        if (!TagNames.isValid(tag)) {
            return;
        }
        long deadline = System.nanoTime() + shared.timeout().toNanos();
        try {
            if (!lock.tryLock(shared.timeout().toNanos(), NANOSECONDS)) {
                throw new StoreUnavailableException(
                        "Could not look for tag " + quote(tag) + " within id-starter.timeout.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("Interrupted while looking for tag " + quote(tag) + ".", e);
        }
        try {
            if (!served.contains(tag) && isStored(tag, deadline)) {
                open(tag, deadline);
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean isStored(String tag, long deadline) {
        if (!stored.containsKey(tag) && mayLook()) {
            try {
                stored = call("list the tags", deadline, sql.store()::tags);
                listingFailure = null;
            } catch (IdGenerationException e) {
                listingFailure = e;
            }
        }
        if (!stored.containsKey(tag) && listingFailure != null) {
            throw again(listingFailure);
        }
        return stored.containsKey(tag);
    }

    private void open(String tag, long deadline) {
        Failure earlier = failed.get(tag);
        if (earlier != null && System.nanoTime() - earlier.nextTry() < 0) {
            throw again(earlier.cause());
        }
        Strategy strategy = stored.getOrDefault(tag, Strategy.SEGMENT);
        try {
            serve.accept(call("open tag " + quote(tag), deadline, () -> {
                TagRecord record = sql.shardRecords().record(tag);
                return stores.route(config(tag, strategy, record)).opener().open(null);
            }));
            served.add(tag);
            failed.remove(tag);
        } catch (IdGenerationException e) {
            failed.put(tag, new Failure(e, System.nanoTime() + NANOS_PER_LOOK));
            throw e;
        }
    }

    /** What the YAML would say: the record's format if there is one, and otherwise the defaults. */
    private TagConfig config(String tag, Strategy ofRows, @Nullable TagRecord record) {
        Map<String, String> values = new HashMap<>();
        String strategy = record == null ? value(ofRows) : record.shape().strategy();
        values.put("strategy", strategy);
        if (strategy.equals(value(Strategy.SEGMENT))) {
            values.put("prefill", "false");
        }
        if (record != null) {
            values.put("date-pattern", record.shape().datePattern());
            values.put("reset", record.shape().reset());
            values.put("check-digit", record.shape().checkDigit());
            values.put(
                    "digits",
                    record.shape().digits() == 0
                            ? ""
                            : String.valueOf(record.shape().digits()));
        }
        Map<String, Value> written = new HashMap<>();
        values.forEach((name, value) -> written.put(name, new Value(value, "its state record")));
        return new TagReader(tag, written, PlaceholdersResolver.NONE).read(shared.zone(), false);
    }

    private boolean mayLook() {
        long now = System.nanoTime();
        if (now - nextLook < 0) {
            return false;
        }
        nextLook = now - Math.min(now - nextLook, BURST * NANOS_PER_LOOK) + NANOS_PER_LOOK;
        return true;
    }

    private <T> T call(String purpose, long deadline, Supplier<T> work) {
        return link.call(purpose, Duration.ofNanos(Math.max(1, deadline - System.nanoTime())), work);
    }

    private static IdGenerationException again(IdGenerationException failure) {
        return TagMonitor.isRefusal(failure)
                ? TagMonitor.again(failure).get()
                : new StoreUnavailableException(String.valueOf(failure.getMessage()), failure.getCause());
    }
}
