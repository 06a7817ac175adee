/** What a store keeps of a tag beside its numbers: its settings, its state record, and the names of its counters. */
@NullMarked
package dev.idstarter.internal.engine.record;

import org.jspecify.annotations.NullMarked;
