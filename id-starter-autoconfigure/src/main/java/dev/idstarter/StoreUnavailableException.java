package dev.idstarter;

import org.jspecify.annotations.Nullable;

/** The store gave no numbers within {@code id-starter.timeout}. A later call may succeed. */
public class StoreUnavailableException extends IdGenerationException {

    private static final long serialVersionUID = 1L;

    public StoreUnavailableException(String message) {
        super(message);
    }

    public StoreUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
