package dev.idstarter.internal.strategy.segment;

import java.time.LocalDate;

/**
 * What a node that leases a tag's ranges tells its client.
 *
 * @param generation as in the tag's record
 * @param period the period that the numbers belong to; for {@code PASSED}, the one to go on to
 * @param first the range's first number; 0 unless {@code LEASED}
 * @param last the counter's value, with which a range ends; for {@code STOPPED}, the mark
 * @param reason why the tag is stopped; otherwise empty
 */
public record LeaseReply(Status outcome, long generation, LocalDate period, long first, long last, String reason) {

    public enum Status {
        LEASED,
        /** No numbers were asked for. */
        CHECKED,
        /** Fewer numbers are left than were asked for. */
        EXHAUSTED,
        /** The period that was asked for is over. */
        PASSED,
        STOPPED;

        /** Whether {@code last} is the counter's value. */
        public boolean showsCounter() {
            return this != PASSED && this != STOPPED;
        }
    }
}
