package dev.idstarter.internal.jdbc;

import java.time.Duration;

/**
 * How long a store thread waits for the database. Both limits lie below a usual timeout, so that a caller learns the real
 * cause and a dead connection is given up soon.
 */
record Patience(int statementSeconds) {

    static Patience within(Duration timeout) {
        return new Patience((int) Math.max(1, timeout.toMillis() * 2 / 3000));
    }

    /** Only this limit ends a read from a server that is frozen or cut off. */
    int networkMillis() {
        return statementSeconds * 1000 + 500;
    }

    /** How long a private connection is kept unused; above the usual interval between checks. */
    int idleSeconds() {
        return statementSeconds + 5;
    }
}
