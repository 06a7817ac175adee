package dev.idstarter.internal.engine.store;

import dev.idstarter.internal.engine.record.TagRecord;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a tag.
 *
 * @param record null if there is none, or the store keeps none
 * @param <C> the counters, in the strategy's terms
 */
public record Reading<C>(@Nullable TagRecord record, C counters) {}
