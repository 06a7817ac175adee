package dev.idstarter.internal.jdbc.connection;

import java.time.Duration;
import java.util.regex.Pattern;

/**
 * How long a store thread waits for the database. The limits lie below a usual timeout, so that a caller learns the real
 * cause and a dead connection is given up soon.
 */
record Timeouts(int statementSeconds) {

    private static final Pattern SEVERAL_HOSTS = Pattern.compile("[^?]*?(//[^/?]*,|\\+srv:)");

    /** Connector/J's {@code (host=a,port=3306)}, whose commas separate no hosts. */
    private static final Pattern HOST_PROPERTIES = Pattern.compile("\\([^()]*\\)");

    static Timeouts within(Duration timeout) {
        return new Timeouts((int) Math.max(1, timeout.toMillis() * 2 / 3000));
    }

    /**
     * Whether a limit of the starter's may end a connection to this URL. A driver that knows several hosts would go on to
     * the next one, and reserve there while the application is still on the first.
     */
    static boolean mayDisconnect(String url) {
        return !SEVERAL_HOSTS
                .matcher(HOST_PROPERTIES.matcher(url).replaceAll(""))
                .lookingAt();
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
