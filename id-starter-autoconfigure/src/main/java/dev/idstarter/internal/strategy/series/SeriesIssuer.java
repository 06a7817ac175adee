package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdSeries;
import dev.idstarter.ParsedId;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesFormat;
import dev.idstarter.SeriesPage;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.rows.ApplicationRows;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.CountsAhead;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.Rate;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.strategy.series.SeriesNumbers.Counter;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A series' generator. It is itself the view without a scope and for today. */
public final class SeriesIssuer extends Issuer implements IdSeries, CountsAhead {

    private final TagContext tag;
    private final SeriesNumbers numbers;
    private final boolean scopeFormats;
    private final SeriesScope unscoped;
    private final SeriesView whole;
    private final LongAdder issued = new LongAdder();
    private final Rate rate;

    /** The highest number that this node has issued in the current period, in any scope. */
    private final AtomicReference<StopMark> fullest = new AtomicReference<>(new StopMark(LocalDate.MIN, 0));

    SeriesIssuer(TagContext tag, SeriesNumbers numbers, @Nullable ScopeFormats formats, ApplicationRows rows) {
        this(
                tag,
                numbers,
                formats,
                rows,
                formats == null ? tag.format().whyNotLong() : SeriesStrategy.whyNotLong(tag.name()));
    }

    private SeriesIssuer(
            TagContext tag,
            SeriesNumbers numbers,
            @Nullable ScopeFormats formats,
            ApplicationRows rows,
            @Nullable String whyNotLong) {
        super(tag, SeriesStrategy.NAME, whyNotLong);
        this.tag = tag;
        this.numbers = numbers;
        this.scopeFormats = formats != null;
        this.unscoped = new SeriesScope(tag, numbers, formats, new NewFormats(tag, rows, numbers), List.of(), null);
        this.whole = new SeriesView(this, unscoped);
        this.rate = new Rate(tag.clock().store(), Rate.USUAL_SPAN);
    }

    /** For a tag that has no store. Its scopes may choose formats, and those that have not may have longs. */
    public static SeriesIssuer standIn(TagContext tag, SeriesNumbers numbers) {
        TagRecord record = TagRecord.of(tag.name(), RecordedSettings.of(SeriesStrategy.NAME, tag.format(), 0));
        ScopeFormats formats = new ScopeFormats(tag, numbers, () -> record, () -> record);
        return new SeriesIssuer(
                tag, numbers, formats, new ApplicationRows(), tag.format().whyNotLong());
    }

    public static SequenceExhaustedException exhausted(TagContext tag, Counter counter, int asked, long last) {
        Capacity capacity = tag.capacity().in(counter.format());
        SequenceExhaustedException exhausted =
                capacity.exhausted(counter.key().period(), asked, capacity.highest() - last);
        String scope = StoredScope.of(counter.printer().scope());
        return scope.isEmpty()
                ? exhausted
                : new SequenceExhaustedException(exhausted.getMessage() + " The scope is " + quote(scope) + ".");
    }

    /** A printer for each format in which this counter may have IDs, the present one first. */
    List<IdPrinter> printersOf(CounterKey key) {
        SeriesScope scope = unscoped.with(StoredScope.values(key.scope()), null);
        return scope.history(scope.present(false)).printersOf(key);
    }

    @Override
    public IdSeries in(String... scope) {
        return whole.in(scope);
    }

    @Override
    public IdSeries on(LocalDate date) {
        return whole.on(date);
    }

    @Override
    public String peek() {
        return whole.peek();
    }

    @Override
    public void continueAfter(long number) {
        whole.continueAfter(number);
    }

    @Override
    public OptionalLong last() {
        return whole.last();
    }

    @Override
    public SeriesAudit audit(Iterable<String> ids) {
        return whole.audit(ids);
    }

    @Override
    public SeriesPage counters(@Nullable String after, int size) {
        return whole.counters(after, size);
    }

    @Override
    public void useFormat(SeriesFormat format) {
        whole.useFormat(format);
    }

    @Override
    public String preview(SeriesFormat format) {
        return whole.preview(format);
    }

    @Override
    public SeriesFormat currentFormat() {
        return whole.currentFormat();
    }

    @Override
    public ParsedId parse(String id) {
        return whole.parse(id);
    }

    @Override
    public ParsedId read(String text) {
        return whole.read(text);
    }

    @Override
    public long nextLong() {
        return whole.nextLong();
    }

    @Override
    public long[] nextLongs(int count) {
        return whole.nextLongs(count);
    }

    void requireLongs() {
        requireLong();
    }

    int batch(int count) {
        return checked(count);
    }

    @Override
    protected List<Run> take(int count) {
        return List.of(whole.take(count));
    }

    @Override
    public boolean needsTransaction() {
        return numbers instanceof GaplessNumbers;
    }

    @Override
    public void countAhead(boolean allowed) {
        if (numbers instanceof GaplessNumbers gapless) {
            gapless.rows().countAhead(allowed);
        }
    }

    @Override
    public void start() {}

    @Override
    public void checked(boolean sound) {
        if (numbers.isIdle()) {
            tag.reservations().reachable();
        }
    }

    /** A scope with a format of its own has another width and period, so it does not count towards the tag's capacity. */
    void took(Run run) {
        issued.add(run.count());
        if (run.printer().format().names().isChosen()) {
            return;
        }
        LocalDate period = format().reset().periodOf(run.printer().day());
        long last = run.number(run.count() - 1);
        StopMark known = Objects.requireNonNull(fullest.get());
        if ((last > known.number() || !period.equals(known.period()))
                && period.equals(tag.clock().period())) {
            fullest.updateAndGet(
                    now -> now.period().equals(period) && now.number() > last ? now : new StopMark(period, last));
            tag.capacity().reached(period, last);
        }
    }

    /** One full scope leaves the others issuing, and a gapless number may have been given back. */
    @Override
    protected Figures figures() {
        LocalDate period = tag.clock().period();
        StopMark known = Objects.requireNonNull(fullest.get());
        long counter = known.period().equals(period) ? known.number() : 0;
        boolean full = counter >= tag.capacity().highest() && format().scope().isEmpty() && !needsTransaction();
        synchronized (rate) {
            long total = issued.sum();
            return new Figures(period, total, 0, rate.update(total), counter, full);
        }
    }

    @Override
    public String toString() {
        List<String> unprinted = scopeFormats ? format().scope() : format().unprintedScope();
        return super.toString()
                + (needsTransaction() ? ", gapless" : "")
                + (scopeFormats ? ", scope-formats" : "")
                + (format().scope().isEmpty() ? "" : ", scope " + format().scope())
                + (unprinted.isEmpty() ? "" : ". An ID is unique only within its " + String.join(" and ", unprinted));
    }
}
