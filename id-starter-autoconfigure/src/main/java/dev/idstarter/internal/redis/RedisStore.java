package dev.idstarter.internal.redis;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.reason;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordFields;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.CounterStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.Risk;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.redis.Scripts.Call;
import dev.idstarter.internal.strategy.segment.SegmentCounter;
import dev.idstarter.internal.strategy.segment.SegmentStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** The records and segments on Redis. Each step is one script on keys that share the tag's cluster slot. */
public final class RedisStore implements StoreDriver, RecordStore, SegmentStore {

    private static final Log LOG = LogFactory.getLog(RedisStore.class);
    private static final String STATE = ":state";

    /** Holds the names of the tags, since listing keys would scan the whole server. No tag has this name. */
    private static final String INDEX = "@prefixed";

    private final Scripts scripts;
    private final RedisClock clock;
    private final String keyPrefix;
    private final @Nullable Integer waitForReplicas;
    private final boolean confirmed;
    private final RedisWorkers workers;

    /**
     * Opens no connection yet.
     *
     * @param waitForReplicas how many replicas must have a write before it counts, null if that is not set
     * @param patience how long to wait for a reply before giving up the connection
     */
    public RedisStore(
            RedisConnectionFactory factory, String keyPrefix, @Nullable Integer waitForReplicas, Duration patience) {
        byte[] script;
        try {
            script = new ClassPathResource("segments.lua", RedisStore.class).getContentAsByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Replicas replicas = Replicas.within(patience, Objects.requireNonNullElse(waitForReplicas, 0));
        this.scripts = Scripts.of(factory, script, replicas, patience);
        this.workers = new RedisWorkers(this);
        this.keyPrefix = keyPrefix;
        this.waitForReplicas = waitForReplicas;
        this.confirmed = replicas.areAwaited();
        this.clock = new RedisClock(scripts.isCluster(), tag -> run(call(tag, List.of(), List.of("time"), false)));
    }

    @Override
    public List<Risk> connect() {
        // First, since a server whose settings can't be read is passed over, and one that is down must not be.
        clock.millis();
        return RedisRisks.of(scripts, waitForReplicas);
    }

    @Override
    public RecordStore records() {
        return this;
    }

    @Override
    public <S extends CounterStore<?>> @Nullable S counterStore(Class<S> type, String neededBy) {
        return type.isInstance(workers) ? type.cast(workers) : StoreDriver.super.counterStore(type, neededBy);
    }

    /** Only a primary answers. A tag whose cluster node fails is left out, so that the others are still checked. */
    @Override
    public Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> read(List<Probe> probes, boolean onPrimary) {
        return read(probes, this::readCall, this::reading);
    }

    <T> Map<String, Supplier<T>> read(
            List<Probe> probes, Function<Probe, Call> call, BiFunction<Probe, List<String>, T> parse) {
        List<Supplier<List<byte[]>>> replies =
                scripts.run(probes.stream().map(call).toList());
        Map<String, Supplier<T>> readings = new HashMap<>();
        RuntimeException failure = null;
        for (int i = 0; i < probes.size(); i++) {
            Probe probe = probes.get(i);
            try {
                List<String> reply = text(replies.get(i).get());
                readings.put(probe.tag(), () -> parse.apply(probe, reply));
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (failure != null && readings.isEmpty()) {
            throw failure;
        }
        return readings;
    }

    private Reading<Map<CounterKey, SegmentCounter>> reading(Probe probe, List<String> reply) {
        Map<CounterKey, SegmentCounter> counters = new HashMap<>();
        int at = 0;
        for (CounterKey key : probe.keys()) {
            String value = reply.get(at++);
            if (!value.isEmpty()) {
                counters.put(key, new SegmentCounter(number(key(key.tag(), key.suffix()), value), null));
            }
        }
        return new Reading<>(
                RecordFields.read(probe.tag(), fields(reply, probe.keys().size())), counters);
    }

    /** The record's fields, which follow that many counters. */
    static Map<String, String> fields(List<String> reply, int counters) {
        Map<String, String> fields = new HashMap<>();
        for (int at = counters; at < reply.size(); at += 2) {
            fields.put(reply.get(at), reply.get(at + 1));
        }
        return fields;
    }

    static long number(String key, String value) {
        if (!value.matches("0|[1-9][0-9]{0,18}")
                || (value.length() == 19 && value.compareTo("" + Long.MAX_VALUE) > 0)) {
            throw new SetupException(
                    "The Redis key " + quote(key) + " holds " + quote(value) + ", which is not a counter.",
                    "Set it to the highest number issued, in plain digits, or change id-starter.redis.key-prefix.");
        }
        return Long.parseLong(value);
    }

    @Override
    public OptionalLong advance(CounterKey key, long generation, long seen, long atMost, long n) {
        List<String> reply = run(
                call(key.tag(), List.of(key.suffix()), List.of("advance", generation, Math.max(0, seen), atMost, n)));
        return reply.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(reply.get(0)));
    }

    @Override
    public void raise(CounterKey key, long value) {
        run(call(key.tag(), List.of(key.suffix()), List.of("raise", value)));
    }

    @Override
    public boolean create(
            @Nullable TagRecord expected,
            TagRecord next,
            CounterKey key,
            SegmentCounter counter,
            @Nullable String description) {
        return replace(expected, next, List.of(key.suffix()), counter.value());
    }

    @Override
    public boolean replace(@Nullable TagRecord expected, TagRecord next) {
        boolean replaced = replace(expected, next, List.of(), 0);
        if (expected == null && next.mark() != null && !next.isFenced()) {
            // A witness is writing a lost record again, and the index may have been lost with it.
            prepare(List.of(next.tag()));
        }
        return replaced;
    }

    private boolean replace(@Nullable TagRecord expected, TagRecord next, List<String> suffixes, long first) {
        Map<String, @Nullable Object> before = expected == null ? Map.of() : RecordFields.of(expected);
        Map<String, @Nullable Object> after = RecordFields.of(next);
        before.keySet().forEach(name -> after.putIfAbsent(name, null));
        List<Object> args = new ArrayList<>(List.of("replace", first));
        after.forEach((name, value) -> {
            args.add(name);
            // Clearing the mark leaves its period behind, and setting one by hand has none.
            args.add(name.equals("stop_period") ? "*" : Objects.toString(before.get(name), ""));
            args.add(Objects.toString(value, ""));
        });
        return !run(call(next.tag(), suffixes, args)).isEmpty();
    }

    /** The index lies on one node of a cluster, whose failure must not keep the others' tags from starting. */
    @Override
    public void prepare(List<String> tags) {
        List<Object> args = new ArrayList<>(List.of("replace", 0));
        tags.forEach(tag -> args.addAll(List.of(tag, "*", 1)));
        try {
            run(call(INDEX, List.of(), args));
        } catch (DataAccessException e) {
            LOG.warn("Could not note the names of this node's tags, so renaming one won't be noticed."
                    + " If you rename one, set moved-from.tag on the new tag. Cause: " + reason(e));
        }
    }

    @Override
    public List<TagRecord> knownTags(Set<String> named) {
        Set<String> tags = new TreeSet<>(named);
        tags.addAll(fields(run(readCall(new Probe(INDEX, List.of()))), 0).keySet());
        Map<String, Map<String, String>> byTag = new HashMap<>();
        read(
                        tags.stream().map(tag -> new Probe(tag, List.of())).toList(),
                        this::readCall,
                        (probe, reply) -> fields(reply, 0))
                .forEach((tag, fields) -> byTag.put(tag, fields.get()));
        return RecordFields.readable(byTag);
    }

    /** A replica refuses the script that reads, but a primary that has just been deposed does not. */
    @Override
    public boolean mayLag() {
        return true;
    }

    @Override
    public Ceiling ceiling(boolean askAgain) {
        return Ceiling.NONE;
    }

    @Override
    public @Nullable TagRecord record(String tag) {
        return read(new Probe(tag, List.of()), true).get().record();
    }

    /** Only the key without a period and today's are looked for, since listing keys would scan the whole server. */
    @Override
    public Map<String, Long> inspect(TagSettings settings, CounterKey current) {
        List<CounterKey> keys = List.of(new CounterKey(current.tag(), Reset.NEVER, LocalDate.EPOCH), current);
        Map<String, Long> values = new HashMap<>();
        read(new Probe(current.tag(), keys), true)
                .get()
                .counters()
                .forEach((key, counter) -> values.put(key.suffix(), counter.value()));
        return values;
    }

    private Call readCall(Probe probe) {
        return readCall(
                probe.tag(), probe.keys().stream().map(CounterKey::suffix).toList(), "string");
    }

    /** Confirmed like a write: a number that only the old primary had would look like a rewind after a failover. */
    Call readCall(String tag, List<String> suffixes, String type) {
        return call(tag, suffixes, List.of("read", confirmed, type));
    }

    @Override
    public OptionalLong time() {
        return OptionalLong.of(clock.millis());
    }

    @Override
    public String resumeSteps(CounterKey key) {
        return "SET " + literal(key(key.tag(), key.suffix())) + " <N>; " + clearMark(key.tag());
    }

    String clearMark(String tag) {
        return "HDEL " + literal(key(tag, STATE)) + " stop_mark;";
    }

    static String literal(String key) {
        return "\"" + key.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }

    String key(String tag, String suffix) {
        return keyPrefix + "{" + tag + "}" + suffix;
    }

    Call call(String tag, List<String> suffixes, List<Object> args) {
        return call(tag, suffixes, args, confirmed);
    }

    private Call call(String tag, List<String> suffixes, List<Object> args, boolean confirm) {
        return new Call(
                Stream.concat(Stream.of(STATE), suffixes.stream())
                        .map(suffix -> key(tag, suffix).getBytes(UTF_8))
                        .toList(),
                args.stream().map(arg -> arg.toString().getBytes(UTF_8)).toList(),
                confirm);
    }

    List<String> run(Call call) {
        return text(scripts.run(List.of(call)).get(0).get());
    }

    private static List<String> text(List<byte[]> reply) {
        return reply.stream().map(bytes -> new String(bytes, UTF_8)).toList();
    }

    @Override
    public void disconnect() {
        scripts.disconnect();
    }

    @Override
    public void close() {
        scripts.close();
    }
}
