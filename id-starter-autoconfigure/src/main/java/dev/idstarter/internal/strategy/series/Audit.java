package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesAudit.Range;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Holds IDs against the counters of one scope and day, in one pass and with one bit for each number. A scope that has
 * changed its period has a counter of each kind for that day. The latest one that has numbers is always audited, and
 * another one if an ID comes from it.
 */
final class Audit {

    private static final int MOST_LISTED = 10_000;

    /** The numbers of one counter that have been met, in pages, since {@code continueAfter} may skip any amount. */
    private static final class Tally {

        private static final int PAGE = 4096;

        final long last;
        final SortedMap<Long, BitSet> pages = new TreeMap<>();

        Tally(long last) {
            this.last = last;
        }

        /** Returns false if the number has been met before. */
        boolean add(long number) {
            int bit = (int) (number % PAGE);
            BitSet page = pages.computeIfAbsent(number - bit, first -> new BitSet());
            boolean met = page.get(bit);
            page.set(bit);
            return !met;
        }

        void addMissing(long unused, List<Range> missing) {
            long before = unused;
            for (Map.Entry<Long, BitSet> page : pages.entrySet()) {
                BitSet bits = page.getValue();
                for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
                    long number = page.getKey() + bit;
                    if (number - 1 > before) {
                        missing.add(new Range(before + 1, number - 1));
                    }
                    before = number;
                }
            }
            if (last > before) {
                missing.add(new Range(before + 1, last));
            }
        }
    }

    private final ScopeHistory history;
    private final LocalDate day;
    private final long unused;
    private final Map<Reset, Tally> tallies = new LinkedHashMap<>();
    private final List<String> repeated = new ArrayList<>();
    private final List<String> foreign = new ArrayList<>();

    /** With the format of the last ID in front. IDs come in runs of one format, and a refusal costs an exception. */
    private final List<IdFormat> formats;

    /**
     * Reads the counters, so that the store is not asked while the IDs stream in.
     *
     * @param unused the value of a counter that has given out nothing
     * @param last reads the counter that a format has on that day
     */
    Audit(ScopeHistory history, LocalDate day, long unused, ToLongFunction<IdFormat> last) {
        this.history = history;
        this.day = day;
        this.unused = unused;
        this.formats = new ArrayList<>(history.formats());
        formats.forEach(
                format -> tallies.computeIfAbsent(format.reset(), reset -> new Tally(last.applyAsLong(format))));
    }

    SeriesAudit of(Iterable<? extends @Nullable String> ids) {
        for (String id : ids) {
            if (id == null) {
                throw new IllegalArgumentException("The audit of tag "
                        + quote(history.present().tag().name())
                        + " was given null in place of an ID. Leave out the documents that have no number yet.");
            }
            List<String> finding = findingOf(id);
            if (finding != null && finding.size() < MOST_LISTED) {
                finding.add(id);
            }
        }
        List<Range> missing = new ArrayList<>();
        boolean latest = true;
        for (Tally tally : tallies.values()) {
            if (latest || !tally.pages.isEmpty()) {
                tally.addMissing(unused, missing);
            }
            latest = latest && tally.last <= unused;
        }
        return new SeriesAudit(missing, repeated, foreign);
    }

    /** Counts the ID, and returns the list that it belongs in; null if it is in order. */
    private @Nullable List<String> findingOf(String id) {
        for (int i = 0; i < formats.size(); i++) {
            ParsedId parsed = history.parseOwn(formats.get(i), id);
            if (parsed != null) {
                Collections.swap(formats, 0, i);
                Reset reset = formats.get(0).reset();
                Tally tally = Objects.requireNonNull(tallies.get(reset));
                boolean issued = reset.periodOf(parsed.date().orElse(day)).equals(reset.periodOf(day))
                        && parsed.number() > unused
                        && parsed.number() <= tally.last;
                return !issued ? foreign : tally.add(parsed.number()) ? null : repeated;
            }
        }
        return foreign;
    }
}
