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
import dev.idstarter.internal.engine.store.Risk;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.strategy.segment.LeaseReply;
import dev.idstarter.internal.strategy.segment.LeaseReply.Status;
import dev.idstarter.internal.strategy.segment.LeaseStore;
import dev.idstarter.internal.strategy.segment.RangeGrantor.Seen;
import dev.idstarter.internal.strategy.segment.SegmentCounter;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Other instances' segment tags as a store. They keep the counters and the records, so nothing is written from here. */
public final class RemoteStore implements StoreDriver, LeaseStore {

    private static final int REQUESTS_AT_ONCE = 32;

    private final ThreadPoolExecutor requests = new ThreadPoolExecutor(
            REQUESTS_AT_ONCE,
            REQUESTS_AT_ONCE,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            StoreExecutor.daemons("remote-check"));
    private final ServerGroup servers;
    private final Duration timeout;
    private final Map<String, RemoteTag> tags = new ConcurrentHashMap<>();
    private volatile OptionalLong timeMinusTicks = OptionalLong.empty();

    public RemoteStore(RemoteSettings settings, Duration timeout) {
        this.servers = new ServerGroup(settings);
        this.timeout = timeout;
        requests.allowCoreThreadTimeOut(true);
    }

    @Override
    public List<TagSettings> complete(List<TagSettings> listed) {
        List<ServerEndpoint> answering = new CopyOnWriteArrayList<>(servers.all());
        return sideBySide(listed, settings -> {
                    RangeResponse response = describe(settings.tag());
                    RemoteTag tag = new RemoteTag(response);
                    if (answering.size() > 1) {
                        compare(tag, response.lease().period(), answering);
                    }
                    tags.put(settings.tag(), tag);
                    return tag.settings();
                })
                .stream()
                .map(Supplier::get)
                .toList();
    }

    /** Each tag is a request of its own. Several go out at once, since a step for many tags has only one timeout. */
    private <T, R> List<Supplier<R>> sideBySide(List<T> each, Function<T, R> request) {
        if (each.size() == 1) {
            return List.of(() -> request.apply(each.get(0)));
        }
        List<Future<R>> round = each.stream()
                .map(one -> requests.submit(() -> request.apply(one)))
                .toList();
        return round.stream()
                .<Supplier<R>>map(reply -> () -> await(reply, round))
                .toList();
    }

    private RangeResponse describe(String tag) {
        try {
            return timed(servers.ask(
                    OpenStore.firstReply(timeout).dividedBy(2), server -> server.ask(tag, null, 0, new Seen(0, null))));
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
                    servers.ask(List.of(server), timeout.dividedBy(2), same -> tag.ask(same, period, 0, false));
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
        return timed(servers.ask(timeout, server -> tag.ask(server, key.period(), count, true)))
                .lease();
    }

    @Override
    public Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> read(List<Probe> probes, boolean onPrimary) {
        Iterator<Supplier<Reading<Map<CounterKey, SegmentCounter>>>> readings =
                sideBySide(probes, this::read).iterator();
        Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> byTag = new HashMap<>();
        probes.forEach(probe -> byTag.put(probe.tag(), readings.next()));
        return byTag;
    }

    /** An interrupt means that the round is overdue, and ends all of its requests. */
    private static <T> T await(Future<T> reading, List<Future<T>> round) {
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

    private RangeResponse timed(RangeResponse response) {
        timeMinusTicks = OptionalLong.of(response.time() - System.nanoTime() / 1_000_000);
        return response;
    }

    /** From the latest reply. */
    @Override
    public OptionalLong time() {
        return timeMinusTicks.stream()
                .map(offset -> offset + System.nanoTime() / 1_000_000)
                .findFirst();
    }

    /** The servers can't list their tags, and leave out those that they don't lease. */
    @Override
    public List<TagRecord> knownTags(Set<String> named) {
        return sideBySide(List.copyOf(named), this::recordOf).stream()
                .flatMap(record -> record.get().stream())
                .toList();
    }

    private Optional<TagRecord> recordOf(String tag) {
        try {
            return Optional.of(RemoteTag.recordOf(describe(tag)));
        } catch (SetupException notLeased) {
            return Optional.empty();
        }
    }

    @Override
    public String resumeSteps(CounterKey key, String findN) {
        return "On one of the tag's servers, call idsresume with this tag and its highest ID, or follow the steps in its log."
                + " This node then goes on by itself. If a server is on another database than the others, correct that first.";
    }

    @Override
    public List<Risk> connect() {
        return List.of();
    }

    @Override
    public @Nullable RecordStore records() {
        return null;
    }

    @Override
    public void disconnect() {
        servers.disconnect();
    }

    @Override
    public void close() {
        requests.shutdownNow();
        servers.close();
    }
}
