package dev.idstarter.internal;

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
}
