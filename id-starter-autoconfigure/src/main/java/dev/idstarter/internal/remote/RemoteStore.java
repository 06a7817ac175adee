package dev.idstarter.internal.remote;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.strategy.segment.LeaseReply;
import dev.idstarter.internal.strategy.segment.LeaseReply.Status;
import dev.idstarter.internal.strategy.segment.LeaseStore;
import dev.idstarter.internal.strategy.segment.SegmentCounter;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Other instances' segment tags as a store. They keep the counters and the records, so nothing is written from here. */
public final class RemoteStore implements StoreDriver, RecordStore, LeaseStore {

    private static final int CHECKS_AT_ONCE = 8;

    private final ExecutorService checks =
            Executors.newFixedThreadPool(CHECKS_AT_ONCE, StoreExecutor.daemons("remote-check"));
    private final ServerGroup servers;
    private final Duration timeout;
    private final Map<String, RemoteTag> tags = new ConcurrentHashMap<>();
    private volatile OptionalLong timeMinusTicks = OptionalLong.empty();

    public RemoteStore(RemoteSettings settings, Duration timeout) {
        this.servers = new ServerGroup(settings);
        this.timeout = timeout;
    }

    @Override
    public List<TagSettings> complete(List<TagSettings> listed) {
        List<ServerEndpoint> answering = new ArrayList<>(servers.all());
        List<TagSettings> complete = new ArrayList<>();
        for (TagSettings settings : listed) {
            RangeResponse offer = describe(settings.tag());
            RemoteTag tag = new RemoteTag(offer);
            if (answering.size() > 1) {
                compare(tag, offer.lease().period(), answering);
            }
            tags.put(settings.tag(), tag);
            complete.add(tag.settings());
        }
        return complete;
    }

    private RangeResponse describe(String tag) {
        try {
            return timed(
                    servers.ask(OpenStore.firstReply(timeout).dividedBy(2), server -> server.ask(tag, null, 0, 0)));
        } catch (NoReplyException e) {
            if (!e.lasting) {
                throw e;
            }
            throw new SetupException(
                    "Tag " + quote(tag) + " has store remote, but no server leases it. " + e.what(),
                    "Check the tag's name and id-starter.remote, and on the servers id-starter.web.ranges and"
                            + " id-starter.web.tags.");
        }
    }

    /**
     * Refuses servers that don't share one counter, since either may be the wrong one. Of two copies of a database, the
     * one that is behind shows on the second pass at the latest.
     */
    private void compare(RemoteTag tag, LocalDate period, List<ServerEndpoint> answering) {
        for (int pass = 0; pass < 2; pass++) {
            for (ServerEndpoint server : List.copyOf(answering)) {
                try {
                    servers.ask(List.of(server), timeout.dividedBy(2), same -> tag.ask(same, period, 0));
                } catch (NoReplyException e) {
                    answering.remove(server);
                    servers.report(server, e.what() + " Start-up could not check that it is on the same database.");
                }
                String mismatch = tag.mismatch();
                if (mismatch != null) {
                    throw new SetupException(
                            "The servers of tag " + quote(tag.settings().tag())
                                    + " don't share one counter, so they would lease the same numbers: " + mismatch,
                            "Point them at one database, or remove the wrong one from id-starter.remote.urls.");
                }
            }
        }
    }

    @Override
    public LeaseReply lease(CounterKey key, long count) {
        RemoteTag tag = Objects.requireNonNull(tags.get(key.tag()));
        return timed(servers.ask(timeout, server -> tag.ask(server, key.period(), count)))
                .lease();
    }

    /** Each tag is a request of its own. Several go out side by side, since a whole round has only one timeout. */
    @Override
    public Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> read(List<Probe> probes, boolean onPrimary) {
        if (probes.size() == 1) {
            return Map.of(probes.get(0).tag(), () -> read(probes.get(0)));
        }
        Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> readings = new HashMap<>();
        List<Future<?>> round = new ArrayList<>();
        for (Probe probe : probes) {
            Future<Reading<Map<CounterKey, SegmentCounter>>> reading = checks.submit(() -> read(probe));
            round.add(reading);
            readings.put(probe.tag(), () -> await(reading, round));
        }
        return readings;
    }

    /** An interrupt means that the round is overdue, and ends all of its requests. */
    private static <T> T await(Future<T> reading, List<Future<?>> round) {
        try {
            return reading.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            round.forEach(request -> request.cancel(true));
            Thread.currentThread().interrupt();
            throw new NoReplyException("The servers gave no reply in time.", false);
        }
    }

    private Reading<Map<CounterKey, SegmentCounter>> read(Probe probe) {
        Map<CounterKey, SegmentCounter> counters = new HashMap<>();
        TagRecord record = null;
        for (CounterKey key : probe.keys()) {
            LeaseReply reply = lease(key, 0);
            record = Objects.requireNonNull(tags.get(probe.tag())).record(reply);
            if (reply.outcome() == Status.STOPPED) {
                break;
            }
            if (reply.outcome().showsCounter()) {
                counters.put(key, new SegmentCounter(reply.last(), null));
            }
        }
        return new Reading<>(record, counters);
    }

    private RangeResponse timed(RangeResponse offer) {
        timeMinusTicks = OptionalLong.of(offer.time() - System.nanoTime() / 1_000_000);
        return offer;
    }

    /** From the latest reply. */
    @Override
    public OptionalLong time() {
        return timeMinusTicks.stream()
                .map(offset -> offset + System.nanoTime() / 1_000_000)
                .findFirst();
    }

    /** Null if the servers don't lease the tag. */
    @Override
    public @Nullable TagRecord record(String tag) {
        try {
            return RemoteTag.recordOf(describe(tag));
        } catch (SetupException notLeased) {
            return null;
        }
    }

    /** A mark that this node would raise stays in its own message. */
    @Override
    public boolean replace(@Nullable TagRecord expected, TagRecord next) {
        return true;
    }

    @Override
    public List<TagRecord> prefixed() {
        return List.of();
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public List<String> connect() {
        return List.of();
    }

    @Override
    public RecordStore records() {
        return this;
    }

    @Override
    public void close() {
        checks.shutdownNow();
        servers.close();
    }
}
