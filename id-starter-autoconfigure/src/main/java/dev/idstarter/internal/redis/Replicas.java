package dev.idstarter.internal.redis;

import dev.idstarter.internal.SetupException;
import java.time.Duration;
import org.springframework.dao.DataAccessResourceFailureException;

/**
 * The arguments of the {@code WAIT} that follows a write. It speaks only for the writes of its own connection: on any
 * other it succeeds at once.
 */
record Replicas(int count, long millis) {

    static final String PROPERTY = "id-starter.redis.wait-for-replicas";

    /** Leaves time for the answer to arrive. To Redis, 0 ms would mean for ever. */
    static Replicas within(Duration patience, int count) {
        if (count < 0) {
            throw new SetupException(
                    PROPERTY + " is " + count + ".", "Set it to the number of replicas of each primary, or to 0.");
        }
        return new Replicas(count, Math.max(1, patience.toMillis() / 2));
    }

    boolean areAwaited() {
        return count > 0;
    }

    void require(long confirmed) {
        if (confirmed < count) {
            throw new DataAccessResourceFailureException("Only " + confirmed + " of the " + count + " replicas that "
                    + PROPERTY + " asks for confirmed a write within " + millis
                    + " ms. Bring the others back, or lower the property.");
        }
    }

    static SetupException unsafeWith(String setUp, String wayOut) {
        return new SetupException(
                PROPERTY + " can't be used with " + setUp + ": a write and its WAIT might not share a connection.",
                wayOut);
    }
}
