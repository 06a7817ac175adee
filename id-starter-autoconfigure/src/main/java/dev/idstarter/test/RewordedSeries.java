package dev.idstarter.test;

import dev.idstarter.IdSeries;
import dev.idstarter.ParsedId;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.internal.NotANumberException;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;

/** A series whose refusals carry a stand-in's {@link Advice}. */
final class RewordedSeries implements IdSeries {

    private final IdSeries series;

    RewordedSeries(IdSeries series) {
        this.series = series;
    }

    @Override
    public IdSeries in(String... scope) {
        return new RewordedSeries(series.in(scope));
    }

    @Override
    public IdSeries on(LocalDate date) {
        return new RewordedSeries(series.on(date));
    }

    @Override
    public String peek() {
        return reworded(series::peek);
    }

    @Override
    public void continueAfter(long number) {
        series.continueAfter(number);
    }

    @Override
    public String tag() {
        return series.tag();
    }

    @Override
    public long nextLong() {
        return reworded(series::nextLong);
    }

    @Override
    public String nextString() {
        return reworded(series::nextString);
    }

    @Override
    public long[] nextLongs(int count) {
        return reworded(() -> series.nextLongs(count));
    }

    @Override
    public List<String> nextStrings(int count) {
        return reworded(() -> series.nextStrings(count));
    }

    @Override
    public ParsedId parse(String id) {
        return series.parse(id);
    }

    @Override
    public ParsedId read(String text) {
        return series.read(text);
    }

    @Override
    public String toString() {
        return series.toString();
    }

    private static <T> T reworded(Supplier<T> call) {
        try {
            return call.get();
        } catch (SequenceExhaustedException e) {
            throw new SequenceExhaustedException(Advice.forArguments(e));
        } catch (NotANumberException e) {
            throw new NotANumberException(Advice.forArguments(e));
        }
    }
}
