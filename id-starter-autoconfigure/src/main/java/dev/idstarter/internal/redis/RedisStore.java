package dev.idstarter.internal.redis;

import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Capacity.Ceiling;
import dev.idstarter.internal.engine.Mark;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.redis.Scripts.Call;
import dev.idstarter.internal.segment.SegmentStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Segments on Redis. Each step is one script on keys that share the tag's cluster slot. */
public final class RedisStore implements SegmentStore, AutoCloseable {

    private static final String STATE = ":state";

    private final Scripts scripts;
    private final RedisClock clock;
    private final String keyPrefix;
    private final @Nullable Integer waitForReplicas;
    private final boolean confirmed;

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
        this.keyPrefix = keyPrefix;
        this.waitForReplicas = waitForReplicas;
        this.confirmed = replicas.areAwaited();
        this.clock = new RedisClock(scripts.isCluster(), tag -> run(call(tag, List.of(), List.of("time"), false)));
    }

    /** The server's settings that can lose a counter, each as a sentence. */
    public List<String> risks() {
        return RedisRisks.of(scripts, waitForReplicas);
    }

    /** A tag whose cluster node fails is left out, so that the others are still checked. */
    @Override
    public Map<String, Supplier<Reading>> read(List<Probe> probes) {
        List<Supplier<List<byte[]>>> replies =
                scripts.run(probes.stream().map(this::readCall).toList());
        Map<String, Supplier<Reading>> readings = new HashMap<>();
        RuntimeException failure = null;
        for (int i = 0; i < probes.size(); i++) {
            Probe probe = probes.get(i);
            try {
                List<String> reply = text(replies.get(i).get());
                readings.put(probe.tag(), () -> reading(probe, reply));
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (failure != null && readings.isEmpty()) {
            throw failure;
        }
        return readings;
    }

    private Reading reading(Probe probe, List<String> reply) {
        Map<String, Counter> counters = new HashMap<>();
        int at = 0;
        for (String suffix : probe.suffixes()) {
            String value = reply.get(at++);
            if (!value.isEmpty()) {
                counters.put(suffix, new Counter(number(key(probe.tag(), suffix), value), null));
            }
        }
        Map<String, String> fields = new HashMap<>();
        for (; at < reply.size(); at += 2) {
            fields.put(reply.get(at), reply.get(at + 1));
        }
        return new Reading(TagRecord.fromFields(probe.tag(), fields), counters);
    }

    private static long number(String key, String value) {
        if (!value.matches("0|[1-9][0-9]{0,18}")
                || (value.length() == 19 && value.compareTo("" + Long.MAX_VALUE) > 0)) {
            throw new SetupException(
                    "The Redis key " + quote(key) + " holds " + quote(value) + ", which is not a counter.",
                    "Set it to the highest number issued, in plain digits, or change id-starter.redis.key-prefix.");
        }
        return Long.parseLong(value);
    }

    @Override
    public OptionalLong advance(String tag, String suffix, long stops, long atLeast, long atMost, long n) {
        List<String> reply =
                run(call(tag, List.of(suffix), List.of("advance", stops, Math.max(0, atLeast), atMost, n)));
        return reply.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(reply.get(0)));
    }

    @Override
    public void raise(String tag, String suffix, long value) {
        run(call(tag, List.of(suffix), List.of("raise", value)));
    }

    @Override
    public boolean create(
            @Nullable TagRecord expected,
            TagRecord next,
            String suffix,
            Counter counter,
            @Nullable String description) {
        return replace(expected, next, List.of(suffix), counter.value());
    }

    @Override
    public boolean replace(@Nullable TagRecord expected, TagRecord next) {
        return replace(expected, next, List.of(), 0);
    }

    private boolean replace(@Nullable TagRecord expected, TagRecord next, List<String> suffixes, long first) {
        Map<String, @Nullable Object> before = expected == null ? Map.of() : expected.toFields();
        List<Object> args = new ArrayList<>(List.of("replace", first));
        next.toFields().forEach((name, value) -> {
            args.add(name);
            // Clearing the mark leaves its period behind, and setting one by hand has none.
            args.add(name.equals("stop_period") ? "*" : Objects.toString(before.get(name), ""));
            args.add(Objects.toString(value, ""));
        });
        return !run(call(next.tag(), suffixes, args)).isEmpty();
    }

    @Override
    public @Nullable TagRecord record(String tag) {
        return read(new Probe(tag, List.of())).record();
    }

    /** Only the key without a period and today's are looked for, since listing keys would scan the whole server. */
    @Override
    public Map<String, Long> inspect(TagSettings settings) {
        String today = settings.reset().suffix(settings.reset().periodOf(settings.dayAt(time())));
        Map<String, Long> values = new HashMap<>();
        read(new Probe(settings.tag(), List.of("", today)))
                .counters()
                .forEach((suffix, counter) -> values.put(suffix, counter.value()));
        return values;
    }

    private Reading read(Probe probe) {
        return reading(probe, run(readCall(probe)));
    }

    /** Confirmed like a write: a number that only the old primary had would look like a rewind after a failover. */
    private Call readCall(Probe probe) {
        return call(probe.tag(), probe.suffixes(), List.of("read", confirmed));
    }

    @Override
    public long time() {
        return clock.millis();
    }

    @Override
    public Ceiling ceiling(boolean askAgain) {
        return Ceiling.NONE;
    }

    @Override
    public String resumeSteps(TagRecord record, String counterSuffix, Mark mark) {
        return "SET " + literal(key(record.tag(), counterSuffix)) + " <N>; HDEL " + literal(key(record.tag(), STATE))
                + " stop_mark;";
    }

    private static String literal(String key) {
        return "\"" + key.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }

    private String key(String tag, String suffix) {
        return keyPrefix + "{" + tag + "}" + suffix;
    }

    private Call call(String tag, List<String> suffixes, List<Object> args) {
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

    private List<String> run(Call call) {
        return text(scripts.run(List.of(call)).get(0).get());
    }

    private static List<String> text(List<byte[]> reply) {
        return reply.stream().map(bytes -> new String(bytes, UTF_8)).toList();
    }

    @Override
    public void close() {
        scripts.close();
    }
}
