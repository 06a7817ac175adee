package dev.idstarter.internal.segment;

import org.jspecify.annotations.Nullable;

/**
 * A counter as it is stored.
 *
 * @param value the highest number reserved
 * @param step the smallest reservation, if the store has a place for it
 */
public record Counter(long value, @Nullable Integer step) {}
