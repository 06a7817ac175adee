package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdSeries;
import dev.idstarter.ParsedId;
import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesFormat;
import dev.idstarter.SeriesPage;
import dev.idstarter.internal.NotANumberException;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.strategy.series.ScopeRows.FormatRow;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A {@link SeriesScope} as the API shows it. */
final class SeriesView implements IdSeries {

    private final SeriesIssuer series;
    private final SeriesScope scope;
    private final IdFormat ofTag;

    SeriesView(SeriesIssuer series, SeriesScope scope) {
        this.series = series;
        this.scope = scope;
        this.ofTag = scope.tag().format();
    }

    @Override
    public IdSeries in(String... values) {
        List<String> given = values == null ? Collections.singletonList(null) : Arrays.asList(values.clone());
        ofTag.requireScope(given);
        int length = StoredScope.of(given).length();
        if (length > SeriesStore.LONGEST_SCOPE) {
            throw new IllegalArgumentException("Tag " + quote(tag()) + " has the scope " + ofTag.scope()
                    + ", whose values together take " + length + " characters to store. The most is "
                    + SeriesStore.LONGEST_SCOPE + ". Use shorter values.");
        }
        return new SeriesView(series, scope.with(given, scope.date()));
    }

    @Override
    public IdSeries on(LocalDate day) {
        if (day == null) {
            throw new IllegalArgumentException("Tag " + quote(tag())
                    + " was given null as a document's date. Set the date, or leave out on(...) for today.");
        }
        return new SeriesView(series, scope.with(scope.values(), day));
    }

    Run take(int count) {
        Run run = scope.take(count);
        series.took(run);
        return run;
    }

    @Override
    public String peek() {
        return scope.peek();
    }

    @Override
    public OptionalLong last() {
        long last = scope.last();
        return last > scope.tag().capacity().unused() ? OptionalLong.of(last) : OptionalLong.empty();
    }

    @Override
    public void continueAfter(long number) {
        scope.continueAfter(number);
    }

    @Override
    public SeriesFormat currentFormat() {
        return (printsAsTheTag() ? ScopeFormat.read(scope.tag(), FormatRow.EMPTY) : scope.present(false)).described();
    }

    private boolean printsAsTheTag() {
        return scope.formats() == null || scope.lacksValues();
    }

    @Override
    public String preview(SeriesFormat format) {
        return scope.preview(format);
    }

    @Override
    public void useFormat(SeriesFormat format) {
        scope.useFormat(format);
    }

    @Override
    public SeriesAudit audit(Iterable<String> ids) {
        if (ids == null) {
            throw new IllegalArgumentException("The audit of tag " + quote(tag()) + " was given null in place of IDs.");
        }
        return scope.audit().of(ids);
    }

    @Override
    public SeriesPage counters(@Nullable String after, int size) {
        return new CounterPages(scope.tag(), scope.numbers()).page(StoredScope.of(scope.values()), after, size);
    }

    @Override
    public String tag() {
        return ofTag.tag();
    }

    /** Only a stand-in gets past the first check with formats per scope. */
    private Run takeLongs(int count) {
        series.requireLongs();
        series.batch(count);
        if (scope.formats() != null && scope.present(false).chosen() != null) {
            throw new NotANumberException(SeriesStrategy.whyNotLong(tag()));
        }
        return take(count);
    }

    @Override
    public long nextLong() {
        Run run = takeLongs(1);
        return run.printer().toLong(run.first());
    }

    @Override
    public String nextString() {
        Run run = take(1);
        return run.printer().toText(run.first());
    }

    @Override
    public long[] nextLongs(int count) {
        Run run = takeLongs(count);
        return LongStream.range(0, count)
                .map(i -> run.printer().toLong(run.first() + i))
                .toArray();
    }

    @Override
    public List<String> nextStrings(int count) {
        Run run = take(series.batch(count));
        List<String> ids = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            ids.add(run.printer().toText(run.number(i)));
        }
        return ids;
    }

    @Override
    public ParsedId parse(String id) {
        return printsAsTheTag()
                ? ofTag.parse(id, scope.values())
                : scope.history(scope.present(false)).parse(id);
    }

    @Override
    public ParsedId read(String text) {
        return printsAsTheTag()
                ? ofTag.read(text, scope.values())
                : scope.history(scope.present(false)).read(text);
    }

    @Override
    public String toString() {
        return "Tag " + quote(tag())
                + (scope.values().isEmpty() ? "" : " in scope " + quote(StoredScope.of(scope.values())))
                + (scope.date() == null ? "" : " on " + scope.date());
    }
}
