package dev.idstarter;

import org.jspecify.annotations.Nullable;

/** No ID was issued. The message names the tag, the cause and what to do. */
public class IdGenerationException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public IdGenerationException(String message) {
        super(message);
    }

    public IdGenerationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
