package dev.idstarter.internal.engine.guard;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.tag.Floor;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.OptionalLong;

/** Raises an open tag's counter above an ID that it has not issued. Runs on a store thread, and is safe to repeat. */
public record Raise(Guard<?> guard) {

    /** The highest number given out in that day's period; empty if the counter is lost, or the tag has left the period. */
    public OptionalLong stored(LocalDate day) {
        LocalDate period = guard.tag().format().reset().periodOf(day);
        Long stored = guard.recovery().highestStored(guard.known(), false).get(period);
        return stored != null
                ? OptionalLong.of(stored)
                : period.isAfter(guard.tag().clock().period()) ? OptionalLong.of(0) : OptionalLong.empty();
    }

    /** Lets the tag go on above the floor, has every node drop what it holds, and says so. */
    public void above(Floor floor, String witness) {
        TagContext tag = guard.tag();
        guard.recovery().raise(floor.day(), floor.number());
        Records.update(
                guard.store().records(),
                tag.name(),
                record -> record == null || record.mark() != null
                        ? null
                        : record.withMark(null, record.generation() + 1));
        Reset reset = tag.format().reset();
        tag.executor()
                .notices()
                .warn("Tag " + quote(tag.name()) + " was behind " + witness + ". It goes on above "
                        + grouped(floor.number()) + reset.during(reset.periodOf(floor.day()))
                        + ", and every node drops the numbers that it holds.");
        guard.verify(true);
    }

    /** Lets the next number lie above the floor, unless the counter is lost. */
    void atLeastTo(Floor floor, String witness) {
        stored(floor.day()).ifPresent(highest -> {
            if (highest < floor.number()) {
                above(floor, witness);
            } else if (guard.store().keepsRecords()) {
                // One shard or worker may be ahead of the floor while another is behind it.
                guard.recovery().raise(floor.day(), floor.number());
            }
        });
    }
}
