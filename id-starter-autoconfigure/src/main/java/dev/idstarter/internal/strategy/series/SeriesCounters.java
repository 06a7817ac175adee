package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.strategy.series.SeriesStore.MARKER_SCOPE;

import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Recovery;
import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.strategy.series.SeriesStore.CallersRows;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One series' rows: how they are registered, read for a move, and raised.
 *
 * <p>Invariant: the record names a table only after the tag's marker row is in it, and a period only after that period's
 * row is. So a row that the record names and the table lacks was lost. Only a series with one counter a period names its
 * periods. For the others, the marker alone shows a table that was emptied, or is not the tag's.
 */
final class SeriesCounters implements Setup<Map<CounterKey, Long>>, Recovery {

    /** So late that no purge of past periods deletes the marker. */
    private static final LocalDate MARKER_PERIOD = LocalDate.of(9999, 12, 31);

    /** The value of a counter that has given out nothing. */
    final long unused;

    final FormatTableClaim formats;

    private final TagSettings settings;
    private final OpenStore store;
    private final SeriesStore counterStore;
    private final @Nullable CallersRows gapless;
    private final TagClock clock;

    SeriesCounters(
            TagSettings settings,
            OpenStore store,
            SeriesStore counterStore,
            @Nullable CallersRows gapless,
            boolean scopeFormats) {
        this.settings = settings;
        this.store = store;
        this.counterStore = counterStore;
        this.gapless = gapless;
        this.clock = TagClock.of(settings, store.executor());
        this.unused = settings.start() - 1;
        this.formats = new FormatTableClaim(scopeFormats, counterStore, store.records());
    }

    @Override
    public SeriesStore store() {
        return counterStore;
    }

    @Override
    public Recovery recovery() {
        return this;
    }

    CounterKey key(TagRecord record, LocalDate period, String scope) {
        return new CounterKey(settings.tag(), settings.reset(), period, scope, record.storedAs());
    }

    CounterKey marker(TagRecord record) {
        return key(record, MARKER_PERIOD, MARKER_SCOPE);
    }

    /** The counter of that period, if the record names it. */
    List<CounterKey> namedKeys(TagRecord record, LocalDate period) {
        return record.hasOpened(period) ? List.of(key(record, period, "")) : List.of();
    }

    /** Whether the counter's period has ended, so that its row may have been purged. */
    boolean isPast(CounterKey key) {
        Reset reset = StoredScope.resetOf(key.scope(), key.period(), settings.reset());
        return !reset.after(key.period()).isAfter(clock.today());
    }

    /** Whether the record should name this period before its counter is used. A document may be dated far ahead. */
    boolean isUnnamed(TagRecord record, LocalDate period) {
        return canBeRaised() && !record.withPeriod(period).equals(record) && !period.isAfter(clock.period());
    }

    /** Right unless the tag has been renamed, which costs a second reading. */
    @Override
    public List<CounterKey> keys(LocalDate period) {
        return List.of(
                new CounterKey(settings.tag(), settings.reset(), MARKER_PERIOD, MARKER_SCOPE), settings.key(period));
    }

    @Override
    public Plan plan(Reading<Map<CounterKey, Long>> found, @Nullable LocalDate period) {
        IdFormat format = settings.format("", 0);
        RecordedSettings own = RecordedSettings.of(SeriesStrategy.NAME, format, 0)
                .fixing(Map.of("gapless", String.valueOf(gapless != null)));
        if (!format.scope().isEmpty()) {
            counterStore.requireExactScopes(settings.tag(), formats.wanted());
        }
        TagRecord stored = found.record();
        if (stored == null) {
            counterStore.inspect(settings.tag());
            settings.requireCreatable(store.name());
        }
        TagRecord record = stored != null ? stored.requireSameCounting(own) : TagRecord.of(settings.tag(), own);
        formats.requireAdmitted(record);
        String recorded = record.notes().get(TagRecord.TABLE);
        boolean inThisTable = counterStore.table().equals(recorded);
        if (recorded != null && !inThisTable && !exists(marker(record))) {
            throw record.inAnotherTable(counterStore.table(), "series-table");
        }
        if (period == null || record.isFenced() || inThisTable) {
            return new Plan(format, own, record, store.records()::replace);
        }
        TagRecord planned = stored == null ? formats.inNewRecord(record, format) : record;
        return new Plan(format, own, planned.withNote(TagRecord.TABLE, counterStore.table()), (expected, next) -> {
            counterStore.raise(marker(next), 0);
            if (expected == null && next.hasScopeFormats()) {
                formats.writeMarker(next);
            }
            return store.records().replace(expected, next);
        });
    }

    boolean hasLostAll(TagRecord record) {
        return record.notes().containsKey(TagRecord.TABLE) && !exists(marker(record));
    }

    private boolean exists(CounterKey key) {
        return counterStore
                .read(new Probe(settings.tag(), List.of(key)), true)
                .get()
                .counters()
                .containsKey(key);
    }

    @Override
    public Opened<Map<CounterKey, Long>> open(Guard<Map<CounterKey, Long>> guard, Map<CounterKey, Long> found) {
        SeriesWatch watch = new SeriesWatch(this, clock);
        NewCounters newCounters = new NewCounters(guard, gapless != null, formats.wanted());
        SeriesNumbers numbers = gapless != null
                ? new GaplessNumbers(guard, this, gapless, newCounters)
                : new CommittedNumbers(new SeriesReserver(this, watch, guard, newCounters));
        TagContext tag = guard.tag();
        ScopeFormats ofScopes =
                formats.wanted() ? new ScopeFormats(tag, numbers, guard::known, () -> formats.claim(tag)) : null;
        SeriesIssuer issuer = new SeriesIssuer(tag, numbers, ofScopes, guard.rows());
        return new Opened<>(issuer, watch, new SeriesRecovery(this, watch, guard, issuer, gapless));
    }

    /** A reservation looks at the record once it has locked its row, so waiting for the locks seals the counters. */
    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        LocalDate current = clock.period();
        LocalDate previous = settings.reset().periodOf(current.minusDays(1));
        SortedMap<LocalDate, Long> highest = counterStore.from(key(record, previous, ""));
        boolean lost = hasLostAll(record) || (record.hasOpened(current) && !highest.containsKey(current));
        highest.putIfAbsent(current, 0L);
        return lost ? new TreeMap<>() : highest;
    }

    /** Once the marker is lost, so may any period's row be, and only those that are raised can be used again. */
    @Override
    public void raise(LocalDate day, long number) {
        LocalDate period = settings.reset().periodOf(day);
        TagRecord record = Records.update(
                        store.records(),
                        settings.tag(),
                        found -> found != null && hasLostAll(found) ? found.withSince(clock.period()) : found)
                .orElseThrow(() -> Records.declined(settings.tag()));
        confirm(key(record, period, ""), number);
        counterStore.raise(marker(record), 0);
    }

    /** Raises a counter, and lets it be used though its period is one of those that the tag had no number for. */
    void confirm(CounterKey key, long number) {
        counterStore.raise(key, Math.max(unused, number));
        if (canBeRaised()) {
            Records.update(
                    store.records(),
                    settings.tag(),
                    record -> record == null ? null : record.withConfirmed(key.period()));
        }
    }

    /** Creates a counter unless it exists, and then names its period in the record. */
    void create(CounterKey key, long last, TagRecord checked) {
        counterStore.raise(key, last);
        if (isUnnamed(checked, key.period())) {
            Records.update(
                    store.records(), settings.tag(), record -> record == null ? null : record.withPeriod(key.period()));
        }
    }

    @Override
    public boolean canBeRaised() {
        return gapless == null && settings.format().scope().isEmpty();
    }

    @Override
    public String resumeSteps(TagRecord record, StopMark mark, String findN) {
        String continueEach =
                "call continueAfter with the highest number in your own data, for each scope and period that is still in use. It works while the tag is stopped."
                        + (formats.wanted()
                                ? " Where a scope has lost its format too, call useFormat before that. Do the same when a scope goes back to a format with other periods."
                                : "");
        if (mark.scope().equals(MARKER_SCOPE)) {
            return "First " + continueEach + " Then run: " + counterStore.restoreSteps(marker(record));
        }
        if (gapless != null) {
            return "Restart this node, which writes the state record again. The counters of a gapless series lie with its documents.";
        }
        return (canBeRaised() ? "" : "Other scopes may have been set back unseen, so first " + continueEach + " ")
                + findN + " Run: " + counterStore.resumeSteps(key(record, mark.period(), mark.scope()));
    }
}
