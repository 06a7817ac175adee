package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.SeriesPage;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.strategy.series.ScopeRows.CounterRow;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists a series' counters. A page names its last row, so counters that are added meanwhile move no other to another page. */
record CounterPages(TagContext tag, ScopeRows store) {

    private static final int LARGEST = 1000;

    /** Room for a period, and the longest scope in UTF-8 and Base64. */
    private static final int LONGEST_CURSOR = 4 * SeriesStore.LONGEST_SCOPE + 32;

    /** The scope is empty for all the scopes. */
    SeriesPage page(String scope, @Nullable String after, int size) {
        if (size < 1 || size > LARGEST) {
            throw new IllegalArgumentException(
                    "A page has 1 to 1,000 counters, but tag " + quote(tag.name()) + " was asked for " + size + ".");
        }
        CounterRow from = after == null ? null : row(after);
        List<String> spellings = new ArrayList<>();
        if (!scope.isEmpty()) {
            spellings.add(scope);
            spellings.addAll(StoredScope.withEndings(scope));
        }
        List<CounterRow> rows = store.counters(tag.key(LocalDate.EPOCH), spellings, from, size + 1);
        return new SeriesPage(
                rows.stream().limit(size).map(this::counter).toList(),
                rows.size() > size ? cursor(rows.get(size - 1)) : null);
    }

    private SeriesPage.Counter counter(CounterRow row) {
        Reset reset =
                StoredScope.resetOf(row.scope(), row.period(), tag.format().reset());
        return new SeriesPage.Counter(StoredScope.values(row.scope()), reset.toString(), row.period(), row.last());
    }

    private static String cursor(CounterRow row) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString((row.period() + " " + row.scope()).getBytes(UTF_8));
    }

    private CounterRow row(String cursor) {
        try {
            String[] parts = cursor.length() > LONGEST_CURSOR
                    ? new String[0]
                    : new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(" ", 2);
            if (parts.length == 2 && parts[1].indexOf(0) < 0) {
                return new CounterRow(parts[1], LocalDate.parse(parts[0]), 0);
            }
        } catch (IllegalArgumentException | DateTimeException malformed) {
            // Refused below.
        }
        throw new IllegalArgumentException(quote(cursor) + " names no page of the counters of tag " + quote(tag.name())
                + ". Pass the value 'next' of the page before, or none for the first page.");
    }
}
