package dev.idstarter.harness;

import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.Risk;
import dev.idstarter.internal.engine.store.StoreDriver;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/** The state record of one tag in memory, for a {@link EngineRig}, and the faults that both kinds of store can have. */
public abstract class MemoryRecords implements StoreDriver, RecordStore {

    /** Later than a rig's clock unless a test says otherwise, so that it sets no limit. */
    public volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

    /** Runs before each reservation, and may throw. */
    public volatile Runnable beforeReserving = () -> {};

    /** Runs before the record is read alone or replaced, and may throw. */
    public volatile Runnable beforeRecord = () -> {};

    TagRecord record;

    /** Holds up reservations until the result is run. */
    public final Runnable hold() {
        CountDownLatch released = new CountDownLatch(1);
        beforeReserving = () -> {
            try {
                released.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
        return released::countDown;
    }

    /** Writes the mark, null for none, and the generation, as another node or an operator would. */
    public final synchronized void mark(StopMark mark, long generation) {
        record = record.withMark(mark, generation);
    }

    final boolean admits(long generation) {
        return record != null && record.mark() == null && record.generation() == generation;
    }

    @Override
    public final synchronized TagRecord record(String tag) {
        beforeRecord.run();
        return record;
    }

    @Override
    public final synchronized boolean replace(TagRecord expected, TagRecord next) {
        beforeRecord.run();
        boolean unchanged = Objects.equals(expected, record);
        if (unchanged) {
            record = next;
        }
        return unchanged;
    }

    @Override
    public final OptionalLong time() {
        return OptionalLong.of(now.toEpochMilli());
    }

    @Override
    public final List<Risk> connect() {
        return List.of();
    }

    @Override
    public final RecordStore records() {
        return this;
    }

    @Override
    public final List<TagRecord> knownTags(Set<String> named) {
        return List.of();
    }

    public final boolean mayLag() {
        return true;
    }

    public final Ceiling ceiling(boolean askAgain) {
        return Ceiling.NONE;
    }
}
