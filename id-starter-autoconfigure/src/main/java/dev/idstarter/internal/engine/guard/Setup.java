package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.CounterStore;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a strategy registers and opens one tag. Methods that touch the store run on a store thread and are safe to repeat.
 *
 * @param <C> the counters, as the store reads them
 */
public interface Setup<C> {

    /**
     * What registering the tag would write.
     *
     * @param own this node's settings, as they are compared with the record
     * @param record the record as the strategy would leave it, still without this node's format
     * @param write replaces the record, and creates the counters that go with that
     */
    record Plan(IdFormat format, RecordedSettings own, TagRecord record, Records.Write write) {}

    /** A tag's generator, which is idle until it is started, and the watch on its counters. */
    record Opened<C>(
            Issuer issuer, Watch<C> watch, @Nullable ScopeRecovery scopes) {

        /** For a tag that uses the counter of the current period alone. */
        public Opened(Issuer issuer, Watch<C> watch) {
            this(issuer, watch, null);
        }
    }

    CounterStore<C> store();

    Recovery recovery();

    /** The counters to read for {@link #plan}. */
    List<CounterKey> keys(LocalDate period);

    /**
     * Checks the settings against what is stored, without writing.
     *
     * @param period the period to begin in; null for a tag that is about to be moved here, and opens none yet
     */
    Plan plan(Reading<C> found, @Nullable LocalDate period);

    Opened<C> open(Guard<C> guard, C found);
}
