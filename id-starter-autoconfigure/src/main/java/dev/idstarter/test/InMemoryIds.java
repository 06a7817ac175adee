package dev.idstarter.test;

import static java.util.Objects.requireNonNull;

import dev.idstarter.IdSeries;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.strategy.series.SeriesIssuer;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.time.Month;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Makes a stand-in for a tag, for unit tests that have no Spring context and no store.
 *
 * <pre>{@code
 * IdGenerator orders = InMemoryIds.of("NO{yyyyMMdd}{number:8}", clock);
 * }</pre>
 *
 * <p>It behaves as a tag named {@code in-memory} with {@code strategy: series} that is not gapless. Its scopes may
 * choose formats, as with {@code scope-formats}, and those that have not still give longs. Each stand-in has its
 * own counters, which begin at 1, so two of them issue the same IDs. Threads may share one, and it needs no closing.
 */
public final class InMemoryIds {

    private static final String TAG = "in-memory";

    private InMemoryIds() {}

    /**
     * A stand-in, which serves as an {@code IdGenerator} too.
     *
     * @param template as a tag's {@code format}, such as {@code INV-{yyyy}-{number:6}}
     * @param clock read at each call; its zone decides when a day begins
     * @param scope as a tag's {@code scope}: the names of the parts by which numbers are counted apart
     * @throws IllegalArgumentException if a real tag would be refused for this template or scope
     */
    public static IdSeries of(String template, Clock clock, String... scope) {
        return series(format(template, null, scope), clock);
    }

    /**
     * As {@link #of(String, Clock, String...)}, for a tag with a fiscal year.
     *
     * @param fiscalYearStarts as a tag's {@code fiscal-year-starts}
     */
    public static IdSeries of(String template, Clock clock, Month fiscalYearStarts, String... scope) {
        return series(format(template, requireNonNull(fiscalYearStarts, "fiscalYearStarts is null"), scope), clock);
    }

    private static IdFormat format(String template, @Nullable Month fiscalYearStarts, String[] scope) {
        try {
            return IdFormat.ofArguments(
                    TAG, requireNonNull(template, "template is null"), fiscalYearStarts, List.of(scope));
        } catch (SetupException e) {
            throw new IllegalArgumentException(e.getMessage());
        }
    }

    @SuppressWarnings("UnnecessaryMethodReference") // see below
    private static IdSeries series(IdFormat format, Clock clock) {
        ZoneId zone = requireNonNull(requireNonNull(clock, "clock is null").getZone(), "clock has no zone");
        // A mock of a clock seldom answers millis(), which is what a tag asks.
        InstantSource instants = clock::instant;
        // The executor only carries the clock. It is given no work, so its timer never starts a thread.
        StoreExecutor executor = new StoreExecutor(
                TAG,
                Duration.ZERO,
                instants.withZone(zone),
                Duration.ZERO,
                Runnable::run,
                new ScheduledThreadPoolExecutor(0),
                false);
        TagContext tag = TagContext.of(TagSettings.found(format, false, false, zone), format, executor, Ceiling.NONE);
        return SeriesIssuer.standIn(tag, new MemoryNumbers(tag));
    }
}
