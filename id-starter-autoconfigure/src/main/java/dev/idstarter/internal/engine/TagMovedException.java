package dev.idstarter.internal.engine;

import dev.idstarter.StoreUnavailableException;

/** The tag's counter is fenced. To a caller that is an outage: another node, or this one once redeployed, can serve it. */
final class TagMovedException extends StoreUnavailableException {

    private static final long serialVersionUID = 1L;

    TagMovedException(String message) {
        super(message);
    }
}
