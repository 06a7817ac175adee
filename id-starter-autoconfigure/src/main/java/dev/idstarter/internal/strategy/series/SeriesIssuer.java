package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;
import static java.util.stream.Collectors.joining;

import dev.idstarter.IdSeries;
import dev.idstarter.ParsedId;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.tag.CountsAhead;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.Rate;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A series' generator. It is itself the view without a scope and for today. */
public final class SeriesIssuer extends Issuer implements IdSeries, CountsAhead {

    private final TagContext tag;
    private final SeriesNumbers numbers;
    private final View whole = new View(List.of(), "", null);
    private final LongAdder issued = new LongAdder();
    private final Rate rate;

    /** The highest number that this node has issued in the current period, in any scope. */
    private final AtomicReference<StopMark> fullest = new AtomicReference<>(new StopMark(LocalDate.MIN, 0));

    public SeriesIssuer(TagContext tag, SeriesNumbers numbers) {
        super(tag, SeriesStrategy.NAME);
        this.tag = tag;
        this.numbers = numbers;
        this.rate = new Rate(tag.clock().store(), Rate.USUAL_SPAN);
    }

    /** The values are stored with slashes between them. A tilde marks a slash or a tilde within one. */
    static String storedScope(List<String> values) {
        return values.stream()
                .map(value -> value.replace("~", "~~").replace("/", "~/"))
                .collect(joining("/"));
    }

    public static SequenceExhaustedException exhausted(TagContext tag, CounterKey key, int asked, long last) {
        SequenceExhaustedException exhausted =
                tag.capacity().exhausted(key.period(), asked, tag.capacity().highest() - last);
        return key.scope().isEmpty()
                ? exhausted
                : new SequenceExhaustedException(exhausted.getMessage() + " The scope is " + quote(key.scope()) + ".");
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

    private void took(CounterKey key, int count, long last) {
        issued.add(count);
        StopMark known = Objects.requireNonNull(fullest.get());
        if ((last > known.number() || !key.period().equals(known.period()))
                && key.period().equals(tag.clock().period())) {
            fullest.updateAndGet(now ->
                    now.period().equals(key.period()) && now.number() > last ? now : new StopMark(key.period(), last));
            tag.capacity().reached(key.period(), last);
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
        List<String> unprinted = format().unprintedScope();
        return super.toString()
                + (needsTransaction() ? ", gapless" : "")
                + (format().scope().isEmpty() ? "" : ", scope " + format().scope())
                + (unprinted.isEmpty() ? "" : ". An ID is unique only within its " + String.join(" and ", unprinted));
    }

    private final class View implements IdSeries {

        private final List<String> values;
        private final String stored;
        private final @Nullable LocalDate date;

        View(List<String> values, String stored, @Nullable LocalDate date) {
            this.values = values;
            this.stored = stored;
            this.date = date;
        }

        @Override
        public IdSeries in(String... scope) {
            List<String> given = scope == null ? Collections.singletonList(null) : Arrays.asList(scope.clone());
            format().requireScope(given);
            String joined = storedScope(given);
            if (joined.length() > SeriesStore.LONGEST_SCOPE) {
                throw new IllegalArgumentException("Tag " + quote(tag()) + " has the scope " + format().scope()
                        + ", whose values together take " + joined.length() + " characters to store. The most is "
                        + SeriesStore.LONGEST_SCOPE + ". Use shorter values.");
            }
            return new View(given, joined, date);
        }

        @Override
        public IdSeries on(LocalDate day) {
            if (day == null) {
                throw new IllegalArgumentException("Tag " + quote(tag())
                        + " was given null as a document's date. Set the date, or leave out on(...) for today.");
            }
            return new View(values, stored, day);
        }

        private LocalDate day() {
            return date != null ? date : tag.clock().today();
        }

        private CounterKey key(LocalDate day) {
            return new CounterKey(tag(), format().reset(), format().reset().periodOf(day), stored);
        }

        /** The printer comes first, so that a scope or date which is refused uses no number. */
        Run take(int count) {
            IdPrinter printer = format().printer(day(), values);
            CounterKey key = key(printer.day());
            long first = numbers.take(key, printer, count);
            took(key, count, first + count - 1);
            return new Run(printer, first, 1, count);
        }

        @Override
        public String peek() {
            IdPrinter printer = format().printer(day(), values);
            CounterKey key = key(printer.day());
            long last = numbers.last(key, printer);
            if (last >= tag.capacity().highest()) {
                throw exhausted(tag, key, 1, last);
            }
            return printer.toText(last + 1);
        }

        @Override
        public void continueAfter(long number) {
            CounterKey key = key(format().printer(day(), values).day());
            if (number < 0 || number > tag.capacity().highest()) {
                throw new IllegalArgumentException("Tag " + quote(tag()) + " can't continue after " + grouped(number)
                        + ": its numbers are 1 to " + grouped(tag.capacity().highest())
                        + ". Give the number alone, as parse(id).number() returns it.");
            }
            numbers.raise(key, number);
        }

        @Override
        public String tag() {
            return tag.name();
        }

        @Override
        public long nextLong() {
            requireLong();
            Run run = take(1);
            return run.printer().toLong(run.first());
        }

        @Override
        public String nextString() {
            Run run = take(1);
            return run.printer().toText(run.first());
        }

        @Override
        public long[] nextLongs(int count) {
            requireLong();
            Run run = take(checked(count));
            return LongStream.range(0, count)
                    .map(i -> run.printer().toLong(run.first() + i))
                    .toArray();
        }

        @Override
        public List<String> nextStrings(int count) {
            Run run = take(checked(count));
            List<String> ids = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                ids.add(run.printer().toText(run.number(i)));
            }
            return ids;
        }

        @Override
        public ParsedId parse(String id) {
            return format().parse(id, values);
        }

        @Override
        public ParsedId read(String text) {
            return format().read(text, values);
        }

        @Override
        public String toString() {
            return "Tag " + quote(tag()) + (stored.isEmpty() ? "" : " in scope " + quote(stored))
                    + (date == null ? "" : " on " + date);
        }
    }
}
