package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.ScopeRecovery;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.rows.ApplicationRows;
import dev.idstarter.internal.engine.rows.StoredId;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.SeenCounters;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.strategy.series.ScopeRows.FormatRow;
import dev.idstarter.internal.strategy.series.SeriesStore.CallersRows;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Raises an open series' counters, in one scope or in all. */
record SeriesRecovery(
        SeriesCounters counters,
        SeriesWatch watch,
        Guard<?> guard,
        SeriesIssuer issuer,
        @Nullable CallersRows gapless) implements ScopeRecovery {

    @Override
    public boolean isGapless() {
        return gapless != null;
    }

    @Override
    public boolean canResume(StopMark mark) {
        return gapless == null && !mark.scope().equals(SeriesStore.MARKER_SCOPE);
    }

    @Override
    public void raise(IdPrinter printer, long number) {
        CounterKey key = counters.key(
                guard.known(), printer.format().reset().periodOf(printer.day()), StoredScope.of(printer.scope()));
        if (gapless != null) {
            gapless.inOwnTransaction(() -> {
                enterFormatOfTag(gapless, key);
                gapless.raise(key, number);
            });
        } else {
            enterFormatOfTag(counters.store(), key);
            counters.confirm(key, number);
        }
    }

    /** A scope that has chosen no format has its IDs in the tag's, and its row must say so before it has a counter. */
    private void enterFormatOfTag(ScopeRows rows, CounterKey key) {
        if (hasScopeFormats()) {
            String line = ScopeFormat.read(guard.tag(), FormatRow.EMPTY).line();
            rows.changeFormat(key, row -> row.chosen().isEmpty() ? row.withPrinted(line) : row);
        }
    }

    @Override
    public boolean hasScopeFormats() {
        return counters.formats.wanted();
    }

    @Override
    public void raiseToKnown(@Nullable StopMark mark) {
        suspects(mark).forEach(counters.store()::raise);
    }

    @Override
    public void raiseAboveRows(ApplicationRows rows, @Nullable StopMark mark, boolean skip) {
        TagContext tag = guard.tag();
        String purpose = "raise tag " + quote(tag.name()) + " above its rows";
        Map<CounterKey, Long> suspects = rows.isEmpty() ? Map.of() : tag.lane().call(purpose, () -> suspects(mark));
        suspects.forEach((key, known) -> {
            List<IdPrinter> printers = issuer.printersOf(key);
            long last = lastInRows(rows, printers, known);
            long next = skip && !printers.isEmpty()
                    ? Capacity.afterRestore(
                            last, tag.capacity().in(printers.get(0).format()).highest())
                    : last;
            // The rows are read before the counter, so that a row which another node has just issued raises nothing.
            tag.lane().call(purpose, () -> {
                if (counters.store().last(key) < last) {
                    counters.store().raise(key, next);
                }
                return true;
            });
        });
    }

    @Override
    public long lastInRows(List<String> scope, LocalDate day, long number) {
        LocalDate period = guard.tag().format().reset().periodOf(day);
        return lastInRows(
                guard.rows(), issuer.printersOf(counters.key(guard.known(), period, StoredScope.of(scope))), number);
    }

    private long lastInRows(ApplicationRows rows, List<IdPrinter> printers, long number) {
        long ceiling = guard.tag().capacity().ceiling().highest();
        StoredId last = rows.above(
                        Math.max(counters.unused, number),
                        printers,
                        ceiling,
                        guard.tag().executor().timeout())
                .highest();
        return last == null ? number : Math.min(ceiling, last.number());
    }

    /** The counter of the mark, and those that are lost or behind what this node has seen, each with its highest known number. */
    private Map<CounterKey, Long> suspects(@Nullable StopMark mark) {
        Map<CounterKey, Long> known = watch.seen.remembered();
        Map<CounterKey, Long> suspects = new LinkedHashMap<>();
        List<CounterKey> keys = List.copyOf(known.keySet());
        for (int from = 0; from < keys.size(); from += SeenCounters.WATCHED) {
            List<CounterKey> some = keys.subList(from, Math.min(keys.size(), from + SeenCounters.WATCHED));
            Map<CounterKey, Long> stored = counters.store()
                    .read(new Probe(guard.tag().name(), some), false)
                    .get()
                    .counters();
            for (CounterKey key : some) {
                long seen = known.getOrDefault(key, 0L);
                boolean purged = !stored.containsKey(key) && counters.isPast(key);
                if (!purged && stored.getOrDefault(key, SeriesStore.NONE) < seen) {
                    suspects.put(key, seen);
                }
            }
        }
        // A mark for a lost record has no scope, and names no counter of a tag that has one.
        boolean namesCounter = mark != null
                && mark.scope().isEmpty() == guard.tag().format().scope().isEmpty();
        if (mark != null && namesCounter && gapless == null && !mark.scope().equals(SeriesStore.MARKER_SCOPE)) {
            suspects.merge(
                    counters.key(guard.known(), mark.period(), mark.scope()),
                    Math.max(counters.unused, mark.number()),
                    Math::max);
        }
        return suspects;
    }

    @Override
    public boolean hasLostAll(TagRecord record) {
        return counters.hasLostAll(record);
    }

    @Override
    public void acceptLoss(TagRecord record) {
        counters.store().raise(counters.marker(record), 0);
    }

    @Override
    public boolean skipEverywhere(TagRecord expected, TagRecord next, long most) {
        return counters.store()
                .skipEverywhere(
                        expected, next, counters.marker(next), most, guard.tag().capacity(), hasScopeFormats());
    }
}
