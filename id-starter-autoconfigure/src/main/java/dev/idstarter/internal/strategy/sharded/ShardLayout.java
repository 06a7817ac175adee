package dev.idstarter.internal.strategy.sharded;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Refuses a tag's rows unless each keeps to its own remainder of one increment, so that their numbers never meet. */
record ShardLayout(String tag, Reset reset) {

    void check(List<ShardRow> rows, LocalDate today) {
        for (ShardRow row : rows) {
            if (row.increment() != rows.get(0).increment()) {
                throw refused("Rows " + name(rows.get(0)) + " and " + name(row) + " have the increments "
                        + rows.get(0).increment() + " and " + row.increment() + ", so their numbers could meet.");
            }
            if (row.increment() < rows.size() || row.first() < 1) {
                throw refused("Row " + name(row) + " has increment " + row.increment() + " and default_value "
                        + row.first() + ", but the tag has " + rows.size() + " rows and its numbers begin at 1.");
            }
            LocalDate period = row.period(reset);
            if (period != null && !period.isBefore(reset.periodOf(today)) && row.current() + row.increment() < 1) {
                throw refused("Row " + name(row) + " has current_value " + row.current() + ", but numbers begin at 1.");
            }
        }
        requireApart(rows, null, today);
        rows.stream()
                .map(row -> row.period(reset))
                .filter(Objects::nonNull)
                .distinct()
                .forEach(period -> requireApart(rows, period, today));
    }

    /** A row that has counted without a date belongs to code that never resets, and a reset would set it back. */
    void requireDatesOnUsedRows(List<ShardRow> rows) {
        for (ShardRow row : rows) {
            if (reset != Reset.NEVER && row.date() == null && row.current() - row.increment() >= row.first()) {
                throw new SetupException(
                        "Tag " + quote(tag) + " resets, but row " + name(row) + " has counted to " + row.current()
                                + " without a cur_date. Its first use would set it back.",
                        "If its IDs have no date, set " + property(tag, "date-pattern")
                                + " to none. Otherwise set each cur_date to the day of the row's last ID.");
            }
        }
    }

    /**
     * Refuses rows that share a remainder in a period.
     *
     * @param period null for one that no row has entered
     */
    private void requireApart(List<ShardRow> rows, @Nullable LocalDate period, LocalDate today) {
        Map<Long, ShardRow> byRemainder = new HashMap<>();
        for (ShardRow row : rows) {
            LocalDate own = row.period(reset);
            long number = row.first();
            boolean past = period != null && period.isBefore(reset.periodOf(today));
            if (past && own != null && own.isAfter(period)) {
                // It has left that period, and no longer shows which remainder it had there.
                continue;
            }
            // A past date beside a value below the first is a placeholder that has issued nothing.
            if (own != null && own.equals(period) && !(past && row.current() < row.first())) {
                number = row.current();
            }
            ShardRow other = byRemainder.put(Math.floorMod(number, row.increment()), row);
            if (other != null) {
                throw refused("The numbers of rows " + name(other) + " and " + name(row) + " could meet: their "
                        + (period == null ? "default_value" : "current_value") + " leaves the same remainder of the"
                        + " increment " + row.increment() + ".");
            }
        }
    }

    String name(ShardRow row) {
        return quote(tag + "_" + row.shard());
    }

    SetupException refused(String problem) {
        return new SetupException(
                "Tag " + quote(tag) + " can't use its rows. " + problem,
                "With N rows named " + quote(tag + "_0") + " and up, give each the increment N and row k the"
                        + " default_value start + k. Raise each current_value to its default_value plus a multiple of N.");
    }
}
