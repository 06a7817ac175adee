package dev.idstarter.internal.springdata;

import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;

/**
 * Sees an aggregate before any other callback does. A record whose gapless number was rolled back is known by its
 * identity, and auditing replaces it with a copy before {@link AggregateCallbacks} is called.
 */
public final class RevokedRecords implements BeforeConvertCallback<Object>, Ordered {

    private static final ThreadLocal<@Nullable Consumer<Object>> REVOCATIONS = new ThreadLocal<>();

    private final EntityFiller filler;

    public RevokedRecords(EntityIds ids) {
        this.filler = DataModule.JDBC.filler(ids);
    }

    @Override
    public Object onBeforeConvert(Object root) {
        REVOCATIONS.set(filler.revocationsOf(root));
        return root;
    }

    /** Is given what the callbacks since this one have made of the root. */
    void carryOverTo(Object root) {
        Consumer<Object> revoke = REVOCATIONS.get();
        REVOCATIONS.remove();
        if (revoke != null) {
            revoke.accept(root);
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
