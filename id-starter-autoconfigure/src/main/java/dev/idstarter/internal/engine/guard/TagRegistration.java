package dev.idstarter.internal.engine.guard;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.CounterStore;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Floor;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Enters one tag's record, in two steps, so that a refused tag is found before any other has written. Both steps run on a
 * store thread and are safe to repeat.
 *
 * @param <C> the counters, as the store reads them
 */
public final class TagRegistration<C> {

    private final TagSettings settings;
    private final OpenStore store;
    private final Counters<C> counters;
    private final TagClock clock;

    /** A reading that saves the next step its own. */
    private volatile @Nullable Supplier<Reading<C>> latest;

    private volatile @Nullable LocalDate latestPeriod;

    public TagRegistration(TagSettings settings, OpenStore store, Counters<C> counters) {
        this.settings = settings;
        this.store = store;
        this.counters = counters;
        this.clock = settings.clock(store.executor());
    }

    public Counters<C> counters() {
        return counters;
    }

    /** Reads all these tags of one store, in a few queries for each strategy. */
    public static void readAhead(List<? extends TagRegistration<?>> tags) {
        IdentityHashMap<CounterStore<?>, TagRegistration<?>> firsts = new IdentityHashMap<>();
        tags.forEach(tag -> firsts.putIfAbsent(tag.counters().store(), tag));
        for (TagRegistration<?> first : firsts.values()) {
            first.readAllOfStrategy(tags);
        }
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // tags on the same steps have the same kind of counters
    private void readAllOfStrategy(List<? extends TagRegistration<?>> tags) {
        List<TagRegistration<C>> like = tags.stream()
                .filter(tag -> tag.counters().store() == counters.store())
                .map(tag -> (TagRegistration<C>) tag)
                .toList();
        List<Probe> probes = new ArrayList<>();
        for (TagRegistration<C> tag : like) {
            LocalDate period = tag.clock.period();
            tag.latestPeriod = period;
            probes.add(tag.probe(period));
        }
        Map<String, Supplier<Reading<C>>> readings = counters.store().read(probes, false);
        like.forEach(tag -> tag.latest = readings.get(tag.settings.tag()));
    }

    /**
     * What a survey has found.
     *
     * @param record null for a tag that is new to its store
     */
    public record Survey(IdFormat format, @Nullable TagRecord record) {}

    /** The record as the next step will find it; null if there is none. */
    public @Nullable TagRecord record() {
        return read(clock.period(), false).record();
    }

    /** Checks the settings against the store without writing. A refusal is confirmed on the primary. */
    public Survey survey() {
        LocalDate period = clock.period();
        try {
            Survey survey = survey(period, false);
            TagRecord record = survey.record();
            if (record == null || !record.isFenced()) {
                return survey;
            }
        } catch (SetupException unconfirmed) {
            // A replica may have answered.
        }
        return survey(period, true);
    }

    private Survey survey(LocalDate period, boolean onPrimary) {
        Reading<C> found = read(period, onPrimary);
        Counters.Plan plan = counters.plan(found, period);
        if (plan.record().version() > 1) {
            store.records().requireDetails("tag " + quote(settings.tag()));
        }
        return new Survey(plan.record().accepting(plan.format()), found.record());
    }

    /** Creates or adopts the tag and raises its counter to the floor. A tag that is stopped or lost opens stopped. */
    public Guard<C> open(@Nullable Floor floor) {
        // A floor in the next period hides the highest ID of this one, so no counter may begin for this one.
        LocalDate period = clock.period();
        if (floor != null && settings.reset().periodOf(floor.day()).isAfter(period)) {
            period = settings.reset().periodOf(floor.day());
        }
        Counters.Plan plan = enter(period);
        TagContext tag = TagContext.of(
                settings,
                plan.record().accepting(plan.format()),
                store.executor(),
                counters.store().ceiling(false));
        Reading<C> found = read(period, false);
        Guard<C> guard = new Guard<>(tag, store, counters, plan, found.counters());
        guard.judgeFirst(probe(period), found);
        if (floor != null && !tag.gate().permit().isShut()) {
            counters.raise(floor.day(), floor.number());
            guard.verify(false);
        }
        latest = null;
        return guard;
    }

    private Counters.Plan enter(LocalDate period) {
        return enter(period, (found, next) -> next.requireInPlace());
    }

    /**
     * Leaves the store with a record that admits this node.
     *
     * @param period the period to begin in; null to open none yet
     * @param change is given the stored record and the planned one, and has the last word
     */
    public Counters.Plan enter(
            @Nullable LocalDate period, BiFunction<@Nullable TagRecord, TagRecord, TagRecord> change) {
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            Reading<C> found = read(period != null ? period : clock.period(), tries > 0 || period == null);
            Counters.Plan plan = counters.plan(found, period);
            TagRecord before = found.record();
            String prefix = plan.format().prefix();
            // A discovered tag has no prefix of its own to record.
            boolean unknown = prefix.isEmpty() && plan.record().prefix() == null && !settings.createMissing();
            TagRecord next =
                    change.apply(before, unknown ? plan.record() : plan.record().withPrefix(prefix));
            if (!store.records().keepsDetails()) {
                next = next.withoutNotes();
            }
            if (!next.equals(before)) {
                latest = null;
                if (!plan.write().test(before, next)) {
                    continue;
                }
                String former = before == null ? null : before.prefix();
                if (former != null && !former.equals(prefix)) {
                    store.executor()
                            .notices()
                            .warn("Tag " + quote(settings.tag()) + " has changed its prefix from " + quote(former)
                                    + " to " + quote(prefix) + ". Its numbers go on, and parse accepts both.");
                }
            }
            return new Counters.Plan(plan.format(), plan.own(), next, plan.write());
        }
        throw TagRecord.declined(settings.tag());
    }

    /** The store has changed since the last step. */
    public void forget() {
        latest = null;
    }

    private Reading<C> read(LocalDate period, boolean onPrimary) {
        Supplier<Reading<C>> reading = latest;
        if (reading == null || onPrimary || !period.equals(latestPeriod)) {
            reading = counters.store().read(probe(period), onPrimary);
            latest = reading;
            latestPeriod = period;
        }
        try {
            return reading.get();
        } catch (RuntimeException e) {
            // A retry must ask the store, and not open the same failure again.
            forget();
            throw e;
        }
    }

    private Probe probe(LocalDate period) {
        return new Probe(settings.tag(), counters.keys(period));
    }
}
