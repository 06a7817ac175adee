package dev.idstarter.internal.engine.store;

import dev.idstarter.StoreUnavailableException;

/** The tag's counter is fenced. To a caller that is an outage: another node, or this one once redeployed, can serve it. */
public final class TagMovedException extends StoreUnavailableException {

    private static final long serialVersionUID = 1L;

    public TagMovedException(String message) {
        super(message);
    }
}
