package dev.idstarter.internal.engine.store;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerationException;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.StoreUnavailableException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells the starter's own refusals from failures of a store. */
public final class Refusals {

    private Refusals() {}

    /** Whether the starter itself refused, so that a retry within the same call is no use. */
    public static boolean isRefusal(@Nullable Throwable failure) {
        return failure instanceof IdGenerationException
                && (!(failure instanceof StoreUnavailableException) || failure instanceof TagMovedException);
    }

    /** Makes a store thread's exception again for each caller, with its public type. */
    public static Supplier<IdGenerationException> again(Throwable refusal) {
        String message = String.valueOf(refusal.getMessage());
        if (refusal instanceof SequenceExhaustedException) {
            return () -> new SequenceExhaustedException(message);
        }
        if (refusal instanceof CounterRewoundException) {
            return () -> new CounterRewoundException(message);
        }
        if (refusal instanceof StoreUnavailableException) {
            return () -> new StoreUnavailableException(message, refusal.getCause());
        }
        return () -> new IdGenerationException(message, refusal);
    }
}
