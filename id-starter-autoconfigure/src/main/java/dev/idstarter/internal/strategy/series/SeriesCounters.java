package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.guard.Counters;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.strategy.series.SeriesStore.CallersRows;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** One series' rows: what counts as a rewind of them, and how they are raised. A gapless series sees none, so has none. */
final class SeriesCounters implements Counters<Map<CounterKey, Long>> {

    private static final String GAPLESS = "gapless";

    final SeenCounters seen = new SeenCounters();

    /** The value of a counter that has given out nothing. */
    final long unused;

    private final TagSettings settings;
    private final OpenStore store;
    private final SeriesStore steps;
    private final @Nullable CallersRows gapless;
    private final TagClock clock;

    SeriesCounters(TagSettings settings, OpenStore store, SeriesStore steps, @Nullable CallersRows gapless) {
        this.settings = settings;
        this.store = store;
        this.steps = steps;
        this.gapless = gapless;
        this.clock = settings.clock(store.executor());
        this.unused = settings.start() - 1;
    }

    @Override
    public SeriesStore store() {
        return steps;
    }

    @Override
    public List<CounterKey> keys(LocalDate period) {
        return List.of();
    }

    @Override
    public Plan plan(Reading<Map<CounterKey, Long>> found, @Nullable LocalDate period) {
        IdFormat format = settings.format("", 0);
        RecordedSettings own = RecordedSettings.of(SeriesStrategy.NAME, format, 0)
                .fixing(Map.of(GAPLESS, String.valueOf(gapless != null)));
        TagRecord stored = found.record();
        if (stored == null) {
            steps.inspect(settings.tag());
            settings.requireCreatable(store.name());
        }
        TagRecord record = stored != null ? stored.admitting(own) : TagRecord.of(settings.tag(), own);
        return new Plan(format, own, record, store.records()::replace);
    }

    @Override
    public Issuer open(TagContext tag, Guard<Map<CounterKey, Long>> guard, Map<CounterKey, Long> found) {
        return new SeriesIssuer(
                tag,
                gapless != null
                        ? new GaplessNumbers(tag, gapless, unused)
                        : new CommittedNumbers(tag, store, new SeriesReserver(tag, this, guard, store.records())));
    }

    @Override
    public Baseline<Map<CounterKey, Long>> baseline(TagRecord known) {
        Map<CounterKey, Long> before = seen.watched();
        return new Baseline<>() {
            @Override
            public List<CounterKey> keys() {
                return List.copyOf(before.keySet());
            }

            @Override
            public @Nullable Loss lossIn(Reading<Map<CounterKey, Long>> reading) {
                StopMark mark =
                        reading.record() == null ? null : reading.record().mark();
                if (mark != null) {
                    return new Loss(markOf(keyOf(mark)), true, "");
                }
                for (Map.Entry<CounterKey, Long> earlier : before.entrySet()) {
                    long now = reading.counters().getOrDefault(earlier.getKey(), SeriesStore.NONE);
                    // Old rows may be purged. If such a counter is used again, its reservation notices.
                    boolean purged =
                            now == SeriesStore.NONE && earlier.getKey().period().isBefore(clock.period());
                    if (now < earlier.getValue() && !purged) {
                        return loss(earlier.getKey(), now);
                    }
                }
                return null;
            }

            @Override
            public StopMark lowestStopMark(Map<CounterKey, Long> counters) {
                return markOf(before.keySet().stream().findAny().orElseGet(() -> settings.key(clock.period())));
            }

            /** Only this node's own writes are remembered, so that checks don't keep an idle counter in memory. */
            @Override
            public void accept(Map<CounterKey, Long> counters) {}
        };
    }

    Loss loss(CounterKey key, long found) {
        return new Loss(
                markOf(key),
                true,
                "its counter" + key.inWords()
                        + (found == SeriesStore.NONE ? " is missing" : " was set back to " + grouped(found)));
    }

    private StopMark markOf(CounterKey key) {
        return new StopMark(key.period(), Math.max(0, seen.highest(key)), key.scope());
    }

    private CounterKey keyOf(StopMark mark) {
        return new CounterKey(settings.tag(), settings.reset(), mark.period(), mark.scope());
    }

    @Override
    public Map<LocalDate, Long> highestSeen() {
        return seen.byPeriod();
    }

    /**
     * From the current period on. A reservation looks at the record once it has locked its row, so waiting for the locks
     * seals the counters.
     */
    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        LocalDate period = clock.period();
        SortedMap<LocalDate, Long> highest = steps.from(settings.key(period));
        highest.putIfAbsent(period, 0L);
        return highest;
    }

    @Override
    public void raise(LocalDate day, long number) {
        steps.raise(settings.key(settings.reset().periodOf(day)), Math.max(unused, number));
    }

    @Override
    public boolean canBeRaised() {
        return gapless == null && settings.format().scope().isEmpty();
    }

    @Override
    public @Nullable String whyNotContinued(TagRecord record) {
        if (!settings.format().scope().isEmpty()) {
            return "that one is a series with a scope, which has more than one counter a period";
        }
        if (Boolean.parseBoolean(record.shape().fixed().get(GAPLESS))) {
            return "that one is a gapless series, whose counter lies with its documents and can't be fenced";
        }
        LocalDate latest = highestStored(record, false).lastKey();
        return latest.isAfter(clock.period()) && !record.isFenced()
                ? "that one has numbered documents" + settings.reset().during(latest) + ", which has not begun"
                : null;
    }

    @Override
    public String resumeSteps(StopMark mark) {
        if (gapless != null) {
            return "nothing. The counters of a gapless series are restored with its documents, so only restart this node,"
                    + " which writes the state record again.";
        }
        String steps = this.steps.resumeSteps(keyOf(mark));
        return settings.format().scope().isEmpty()
                ? steps
                : steps + " These commands mend one scope, and idsresume mends none. Other scopes of tag "
                        + quote(settings.tag()) + " may have been set back unseen: before you clear the mark, raise"
                        + " each in the same way, or with continueAfter, which works while the tag is stopped.";
    }
}
