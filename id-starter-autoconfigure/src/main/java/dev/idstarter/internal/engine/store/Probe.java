package dev.idstarter.internal.engine.store;

import dev.idstarter.internal.engine.record.CounterKey;
import java.util.List;

/**
 * What to read of a tag.
 *
 * @param keys the counters; empty for a strategy whose store always reads all that the tag has
 */
public record Probe(String tag, List<CounterKey> keys) {}
