package dev.idstarter.internal;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the configuration alone says about the tags. It touches no store, so it may be asked early in start-up. */
public interface TagCatalog {

    /**
     * Checks that a tag exists and that its IDs fit a member of an entity.
     *
     * @param type {@code String}, {@code Long} or {@code Integer}
     * @param member the member's name for the message, such as {@code PurchaseOrder.orderNo}
     * @throws SetupException if not
     */
    void check(String tag, Class<?> type, String member);

    /**
     * Checks that a member's scope and date are what its tag takes.
     *
     * @param scope the member's paths
     * @return null if the tag is no series
     * @throws SetupException if not
     */
    @Nullable
    Series checkSeries(String tag, List<String> scope, boolean dated, String member);

    /** What an entity must know of a series. */
    record Series(ZoneId zone, boolean gapless, boolean scopeFormats) {}
}
