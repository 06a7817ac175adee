package dev.idstarter.internal.engine.rows;

import dev.idstarter.IdGenerationException;

/** A series' new counter is refused, because a row of its scope and period lies beyond a wide gap. */
public final class FarRowException extends IdGenerationException {

    private static final long serialVersionUID = 1L;

    FarRowException(String message) {
        super(message);
    }
}
