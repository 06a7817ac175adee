package dev.idstarter.internal.strategy.segment;

import org.jspecify.annotations.Nullable;

/**
 * A counter as it is stored.
 *
 * @param value the highest number reserved
 * @param step the smallest reservation, if the store has a place for it
 */
public record SegmentCounter(long value, @Nullable Integer step) {}
