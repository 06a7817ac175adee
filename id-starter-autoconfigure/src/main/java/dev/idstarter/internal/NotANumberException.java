package dev.idstarter.internal;

import dev.idstarter.IdGenerationException;

/** A {@code long} was asked of a tag whose format can't be one. */
public final class NotANumberException extends IdGenerationException {

    private static final long serialVersionUID = 1L;

    public NotANumberException(String why) {
        super(why);
    }
}
