package dev.idstarter.internal.config;

import dev.idstarter.internal.format.Alphabet;
import dev.idstarter.internal.format.CheckDigit;
import java.time.Duration;
import java.time.Instant;
import java.time.Month;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * One tag's settings as they are written. The annotation is for the IDE metadata alone; {@link SettingsReader} binds them.
 *
 * @param strategy How numbers are taken: segment serves reserved ranges from memory, sharded-step commits each ID,
 *     series counts densely by scope, and snowflake makes keys that sort by time.
 * @param store Where the counter is kept. To change it for a tag in use, set moved-from.store.
 * @param prefix Text before each ID. Quote it in YAML. For sharded-step it defaults to the rows' prefix.
 * @param datePattern Date in each ID, from yyyy, yy, MM, dd and separators, or none. Defaults to none for segment and to
 *     yyyyMMdd for sharded-step.
 * @param reset How often the numbers begin again. Defaults to the date pattern's finest field.
 * @param digits Width to which the number is padded, 1 to 18. It may only be raised later. Defaults to no padding for
 *     segment, and to the rows' width or 8 for sharded-step.
 * @param format Template of the IDs, such as INV-{yyyy}-{number:6}. It replaces prefix, date-pattern and digits.
 * @param fiscalYearStarts Month in which the tag's year begins.
 * @param alphabet Characters of the number and its check character.
 * @param checkDigit Check character after the number.
 * @param scrambleKey Secret of at least 32 characters that hides the order of the numbers. It can never be changed.
 * @param start First number of a new counter, and of each period.
 * @param zone Time zone of this tag's dates and resets. Defaults to id-starter.zone.
 * @param floorQuery SQL that selects the highest ID issued so far. At each start-up the counter is raised above it.
 * @param checkData Whether the counter is compared with the columns that have @GeneratedSequence, and goes on above them.
 * @param description Text stored in a new segment row.
 * @param step Smallest reservation (segment). Defaults to the row's step, or to 5000, and to less while a tag with
 *     digits has issued little.
 * @param headroom Store outage to ride out (segment, snowflake). For a segment tag, 0 fixes each reservation at step.
 * @param maxBuffer Most numbers that one process holds (segment). With 0 it reserves only for a call that waits.
 * @param prefill Whether start-up waits for the first reservation (segment).
 * @param ordering Whether IDs rise within the process, or only within each thread, which scales with cores (segment).
 * @param shards Number of rows, 1 to 256 (sharded-step). Defaults to the existing rows' count, or to 5.
 * @param scope Names of the parts by which numbers are counted apart, such as tenant and branch (series).
 * @param gapless Whether a number is part of the caller's transaction, so that a rollback gives it back (series).
 * @param scopeFormats Whether each scope may choose a format of its own, through IdSeries.useFormat (series).
 * @param epoch Instant from which the IDs count their milliseconds, such as 2020-01-01T00:00:00Z (snowflake).
 * @param workerBits Bits of the worker number (snowflake).
 * @param sequenceBits Bits of the sequence within one millisecond (snowflake).
 * @param workers Range of worker numbers that this deployment may use, such as 512-1023 (snowflake). Defaults to all.
 */
@ConfigurationProperties("id-starter.tags.*")
public record TagProperties(
        @DefaultValue("segment") Strategy strategy,
        @DefaultValue("jdbc") Store store,
        @Nullable String prefix,
        @Nullable String datePattern,
        @Nullable ResetPeriod reset,
        @Nullable Integer digits,
        @Nullable String format,
        @Nullable Month fiscalYearStarts,
        @DefaultValue("decimal") Alphabet alphabet,
        @DefaultValue("none") CheckDigit checkDigit,
        @Nullable String scrambleKey,
        @DefaultValue("1") long start,
        @Nullable ZoneId zone,
        @Nullable String floorQuery,
        @DefaultValue("true") boolean checkData,
        @Nullable String description,
        @Nullable Integer step,
        @DefaultValue("5m") Duration headroom,
        @DefaultValue("10000000") long maxBuffer,
        @DefaultValue("true") boolean prefill,
        @DefaultValue("process") Ordering ordering,
        @Nullable Integer shards,
        @Nullable List<String> scope,
        @DefaultValue("false") boolean gapless,
        @DefaultValue("false") boolean scopeFormats,
        @DefaultValue("2010-11-04T01:42:54.657Z") Instant epoch,
        @DefaultValue("10") int workerBits,
        @DefaultValue("12") int sequenceBits,
        @Nullable String workers,
        @DefaultValue MovedFrom movedFrom) {

    /**
     * The tag that this one continues.
     *
     * @param store Store in which this tag had its counter before. Use none to say that the tag really is new.
     * @param tag Name that this tag had before.
     */
    record MovedFrom(@Nullable FormerStore store, @Nullable String tag) {}

    /** Leaves out the scramble key, which is a secret. */
    @Override
    public String toString() {
        return "TagProperties[strategy=" + strategy + "]";
    }

    enum FormerStore {
        JDBC,
        REDIS,
        NONE
    }

    enum Strategy {
        SEGMENT,
        SHARDED_STEP,
        SERIES,
        SNOWFLAKE
    }

    public enum Store {
        JDBC,
        REDIS,
        /** The application's SegmentSource bean. */
        CUSTOM,
        /** The instances in id-starter.remote.urls. */
        REMOTE
    }

    enum ResetPeriod {
        NEVER,
        YEARLY,
        MONTHLY,
        DAILY
    }

    enum Ordering {
        PROCESS,
        THREAD
    }
}
