package dev.idstarter.internal.engine.guard;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.FormatRule;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.Records;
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
 * Enters one tag into its store, in two steps, so that a refused tag is found before any other has written. Both steps
 * run on a store thread and are safe to repeat.
 *
 * @param <C> the counters, as the store reads them
 */
public final class TagRegistration<C> {

    /**
     * What a survey has found.
     *
     * @param format the tag's present one alone
     * @param record null for a tag that is new to its store
     * @param history the formats that the tag has had before; for a new tag, its own
     */
    public record Survey(
            IdFormat format, RecordedSettings own, @Nullable TagRecord record, FormatHistory history) {

        /** The format, made to parse the tag's former ones too. */
        public IdFormat parsing() {
            return history.withFormer(format);
        }
    }

    private final TagSettings settings;
    private final boolean numbersOtherDays;
    private final boolean discovered;
    private final OpenStore store;
    private final Setup<C> setup;
    private final TagClock clock;

    /** The latest reading and its period, kept so that the next step need not read again. */
    private volatile @Nullable Supplier<Reading<C>> latest;

    private volatile @Nullable LocalDate latestPeriod;

    private TagRegistration(
            TagSettings settings, Strategy strategy, OpenStore store, boolean discovered, Setup<C> setup) {
        this.discovered = discovered;
        this.settings = settings;
        this.numbersOtherDays = strategy.numbersOtherDays();
        this.store = store;
        this.setup = setup;
        this.clock = TagClock.of(settings, store.executor());
    }

    /**
     * Does no I/O.
     *
     * @param discovered whether the settings come from the store, and not from the configuration
     */
    public static TagRegistration<?> of(TagSettings settings, Strategy strategy, OpenStore store, boolean discovered) {
        return new TagRegistration<>(settings, strategy, store, discovered, strategy.setup(settings, store));
    }

    public Setup<C> setup() {
        return setup;
    }

    /** Reads all these tags of one store, in a few queries for each strategy. */
    public static void readAhead(List<? extends TagRegistration<?>> tags) {
        IdentityHashMap<CounterStore<?>, TagRegistration<?>> firsts = new IdentityHashMap<>();
        tags.forEach(tag -> firsts.putIfAbsent(tag.setup().store(), tag));
        for (TagRegistration<?> first : firsts.values()) {
            first.readAllOfStrategy(tags);
        }
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // tags in one counter store have the same kind of counters
    private void readAllOfStrategy(List<? extends TagRegistration<?>> tags) {
        List<TagRegistration<C>> like = tags.stream()
                .filter(tag -> tag.setup().store() == setup.store())
                .map(tag -> (TagRegistration<C>) tag)
                .toList();
        List<Probe> probes = new ArrayList<>();
        for (TagRegistration<C> tag : like) {
            LocalDate period = tag.clock.period();
            tag.latestPeriod = period;
            probes.add(tag.probe(period));
        }
        Map<String, Supplier<Reading<C>>> readings = setup.store().read(probes, false);
        like.forEach(tag -> tag.latest = readings.get(tag.settings.tag()));
    }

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
        Setup.Plan plan = setup.plan(found, period);
        FormatHistory history = checkedHistory(plan);
        return new Survey(plan.format(), plan.own(), found.record(), history);
    }

    private FormatHistory checkedHistory(Setup.Plan plan) {
        FormatHistory history = FormatHistory.before(plan.record(), plan.format());
        new FormatRule(plan.format(), numbersOtherDays).requireMayFollow(history);
        return history;
    }

    /** Creates or adopts the tag and raises its counter to the floor. A tag that is stopped or lost opens stopped. */
    public Guard<C> open(@Nullable Floor floor) {
        // A floor in the next period hides the highest ID of this one, so no counter may begin for this one.
        LocalDate period = clock.period();
        if (floor != null && settings.reset().periodOf(floor.day()).isAfter(period)) {
            period = settings.reset().periodOf(floor.day());
        }
        Setup.Plan plan = register(
                period,
                (found, next) -> next.requireInPlace()
                        .withNote(
                                TagRecord.ROWS_UNCHECKED,
                                found == null ? "true" : next.notes().get(TagRecord.ROWS_UNCHECKED)));
        IdFormat format = FormatHistory.before(plan.record(), plan.format()).withFormer(plan.format());
        TagContext tag =
                TagContext.of(settings, format, store.executor(), setup.store().ceiling(false));
        Reading<C> found = read(period, false);
        Guard<C> guard = new Guard<>(tag, store, setup, plan, found.counters(), numbersOtherDays);
        guard.checkFirst(setup.keys(period), found);
        if (floor != null && !tag.gate().permit().isShut()) {
            new Raise(guard).atLeastTo(floor, "the result of its floor query");
        }
        forget();
        return guard;
    }

    /**
     * Leaves the store with a record that admits this node.
     *
     * @param period as for {@link Setup#plan}
     * @param change is given the stored record and the planned one, and returns the record to write
     */
    public Setup.Plan register(
            @Nullable LocalDate period, BiFunction<@Nullable TagRecord, TagRecord, TagRecord> change) {
        return Records.update(settings.tag(), tries -> {
            Reading<C> found = read(period != null ? period : clock.period(), tries > 0 || period == null);
            Setup.Plan plan = setup.plan(found, period);
            TagRecord before = found.record();
            TagRecord next = change.apply(before, withOwnFormat(plan));
            Records.Write write = (expected, planned) -> {
                forget();
                boolean written = plan.write().replace(expected, planned);
                if (written && expected != null) {
                    reportChangeOfFormat(expected, plan.format());
                }
                return written;
            };
            return new Records.Edit<>(
                    before,
                    next.equals(before) || !store.keepsRecords() ? null : next,
                    write,
                    new Setup.Plan(plan.format(), plan.own(), next, plan.write()));
        });
    }

    private TagRecord withOwnFormat(Setup.Plan plan) {
        checkedHistory(plan);
        // A discovered tag has no prefix of its own to record.
        boolean unknown =
                discovered && plan.format().prefix().isEmpty() && FormatHistory.prefixOf(plan.record()) == null;
        return unknown ? plan.record() : FormatHistory.recorded(plan.record(), plan.own(), plan.format());
    }

    private void reportChangeOfFormat(TagRecord before, IdFormat format) {
        String prefix = FormatHistory.prefixOf(before);
        IdFormat former = before.settings().outline(before.tag(), prefix);
        if (prefix != null && !(prefix.equals(format.prefix()) && former.hasTemplateOf(format))) {
            store.executor()
                    .notices()
                    .warn("Tag " + quote(settings.tag()) + " has changed its format from " + former.shape() + " to "
                            + format.shape() + ". Its numbers go on, and parse accepts both.");
        }
    }

    /** Drops the kept reading, because the store has changed since. */
    public void forget() {
        latest = null;
    }

    private Reading<C> read(LocalDate period, boolean onPrimary) {
        Supplier<Reading<C>> reading = latest;
        if (reading == null || onPrimary || !period.equals(latestPeriod)) {
            reading = setup.store().read(probe(period), onPrimary);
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
        return new Probe(settings.tag(), setup.keys(period));
    }
}
