package dev.idstarter.internal.strategy.sharded;

import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One shard as it is stored, and its arithmetic.
 *
 * @param current the last number that the row issued
 * @param date the day of that issue; null before the first
 * @param first the row's first number in a period
 */
public record ShardRow(
        int shard,
        long current,
        long increment,
        @Nullable LocalDate date,
        long first,
        @Nullable Integer digits,
        @Nullable String prefix) {

    /** The date of the row's next ID: a node whose clock lags uses the row's. */
    LocalDate dayFor(LocalDate today) {
        return date != null && date.isAfter(today) ? date : today;
    }

    /** The period in which {@code current} was issued; null if it never was. */
    @Nullable
    LocalDate period(Reset reset) {
        if (date != null) {
            return reset.periodOf(date);
        }
        // Code for a tag without dates has no reason to keep cur_date, so its progress counts.
        return reset == Reset.NEVER && current > first ? reset.periodOf(LocalDate.EPOCH) : null;
    }

    /** The number below the row's next one by one increment. */
    long base(LocalDate today, Reset reset) {
        return reset.periodOf(dayFor(today)).equals(period(reset)) ? current : first - increment;
    }

    /** How many more numbers up to {@code highest} the row has. */
    long room(LocalDate today, Reset reset, long highest) {
        long base = base(today, reset);
        return base > highest - increment ? 0 : (highest - increment - base) / increment + 1;
    }

    /** The row after it has issued {@code count} more numbers. */
    ShardRow after(long count, LocalDate today, Reset reset) {
        return at(base(today, reset) + count * increment, dayFor(today));
    }

    /** The row with its next number above {@code floor} in the period of {@code day}; itself if that is so already. */
    ShardRow above(long floor, LocalDate day, Reset reset) {
        LocalDate own = period(reset);
        if (own != null && own.isAfter(reset.periodOf(day))) {
            return this;
        }
        long base = base(day, reset);
        long raised = base + Math.max(0, Math.floorDiv(floor - base, increment)) * increment;
        return at(Math.max(raised, base == current ? current : first), dayFor(day));
    }

    boolean isBehind(ShardRow earlier, Reset reset) {
        LocalDate then = earlier.period(reset);
        LocalDate now = period(reset);
        if (then == null) {
            return false;
        }
        return now == null || now.isBefore(then) || (now.equals(then) && current < earlier.current);
    }

    /** Whether an edit has put the row where it will reach numbers that another row had issued. */
    boolean trails(ShardRow earlier, Reset reset) {
        LocalDate period = period(reset);
        return current >= first
                && current < earlier.current
                && increment == earlier.increment
                && (earlier.current - current) % increment == 0
                && period != null
                && period.equals(earlier.period(reset));
    }

    /** Whether the row issues the same class of numbers as one that has passed {@link ShardLayout#check}. */
    boolean continues(ShardRow checked, Reset reset) {
        LocalDate period = period(reset);
        return increment == checked.increment
                && first == checked.first
                && (period == null
                        || (period.equals(checked.period(reset))
                                ? (current - checked.current) % increment == 0
                                : current >= first && (current - first) % increment == 0));
    }

    /** Another shard of the same tag, unused. */
    ShardRow sibling(int other) {
        long start = first - shard + other;
        return new ShardRow(other, start, increment, null, start, digits, prefix);
    }

    private ShardRow at(long value, LocalDate day) {
        return new ShardRow(shard, value, increment, day, first, digits, prefix);
    }
}
