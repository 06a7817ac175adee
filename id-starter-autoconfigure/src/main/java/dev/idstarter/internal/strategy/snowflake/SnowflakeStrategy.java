package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes each key of the time, a worker number and a sequence, with the time reserved from the store.
 *
 * @param workers the range of worker numbers, as it is written; null for all
 */
public record SnowflakeStrategy(
        Instant epoch,
        int workerBits,
        int sequenceBits,
        @Nullable String workers,
        Duration headroom) implements Strategy {

    public static final String NAME = "snowflake";

    private static final Pattern RANGE = Pattern.compile("([0-9]{1,9})(?: *- *([0-9]{1,9}))?");
    private static final Duration LEAST_HEADROOM = Duration.ofMillis(100);
    private static final Instant LATEST_EPOCH = Instant.parse("9999-01-01T00:00:00Z");

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void check(TagSettings settings) {
        String tag = settings.tag();
        if (workerBits < 0 || sequenceBits < 1 || (long) workerBits + sequenceBits > BitLayout.MOST_OTHER_BITS) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has " + workerBits + " worker bits and " + sequenceBits + " sequence bits.",
                    "Set " + property(tag, "worker-bits") + " to 0 or more and " + property(tag, "sequence-bits")
                            + " to 1 or more, so that they add up to at most " + BitLayout.MOST_OTHER_BITS + ".");
        }
        if (epoch.isBefore(Instant.EPOCH)
                || epoch.isAfter(LATEST_EPOCH)
                || !Instant.ofEpochMilli(epoch.toEpochMilli()).equals(epoch)) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has the epoch " + epoch + ".",
                    "Set " + property(tag, "epoch") + " to a whole millisecond between 1970 and now.");
        }
        if (headroom.compareTo(LEAST_HEADROOM) < 0) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has too little headroom: a snowflake tag issues only in time that it has"
                            + " reserved ahead.",
                    "Set " + property(tag, "headroom") + " to 100ms or more, such as 5m.");
        }
        range(tag);
    }

    @Override
    public boolean numbersOtherDays() {
        return false;
    }

    @Override
    public boolean keepsRowsWhenRenamed() {
        return false;
    }

    @Override
    public Setup<?> setup(TagSettings settings, OpenStore store) {
        return new SnowflakeCounters(
                this, settings, store, store.counterStore(WorkerStore.class, settings.tag(), NAME));
    }

    BitLayout layout() {
        return new BitLayout(epoch.toEpochMilli(), workerBits, sequenceBits);
    }

    WorkerRange range(String tag) {
        int highest = (1 << workerBits) - 1;
        Matcher written = RANGE.matcher(workers != null ? workers : "0-" + highest);
        if (written.matches()) {
            int first = Integer.parseInt(written.group(1));
            int last = written.group(2) == null ? first : Integer.parseInt(written.group(2));
            if (first <= last && last <= highest) {
                return new WorkerRange(first, last);
            }
        }
        throw new SetupException(
                "Tag " + quote(tag) + " has the workers " + quote(String.valueOf(workers))
                        + ", which is no range of the numbers that " + workerBits + " worker bits give.",
                "Set " + property(tag, "workers") + " to one number or one range within 0-" + highest + ".");
    }
}
