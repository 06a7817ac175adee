package dev.idstarter.internal.engine.store;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.record.TagRecord;

/** The tag's counter is fenced. To a caller that is an outage: another node, or this one once redeployed, can serve it. */
public final class TagMovedException extends StoreUnavailableException {

    private static final long serialVersionUID = 1L;

    public TagMovedException(TagRecord fenced) {
        super(fenced.whereItWent()
                + " This node issues the numbers that it holds, and no more. Deploy the new configuration to it.");
    }
}
