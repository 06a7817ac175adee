package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.TagRecord;
import java.time.LocalDate;
import java.util.function.Consumer;

/**
 * How one {@link Step} has ended.
 *
 * @param <R> what the strategy makes of a reservation
 */
public sealed interface Attempt<R> {

    /** The reservation is committed. */
    record Done<R>(R value) implements Attempt<R> {}

    /** Nothing was changed. The step wants the tag checked before it tries again. */
    record Declined<R>() implements Attempt<R> {}

    /** The counter does not exist. {@code create} makes it, given the record, once a check has found that it is not lost. */
    record Missing<R>(Consumer<TagRecord> create) implements Attempt<R> {}

    /** The write itself has found the counter below what this node had seen. */
    record Behind<R>(Loss loss) implements Attempt<R> {}

    /** Too few numbers are left above {@code last}. */
    record Full<R>(long last) implements Attempt<R> {}

    /** The period has no counter that may be used, and the tag has gone on to a later one. */
    record Passed<R>(LocalDate later) implements Attempt<R> {}
}
