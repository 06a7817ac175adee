package dev.idstarter.internal.testing;

import dev.idstarter.IdGenerator;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.registry.RegistryOwner;
import dev.idstarter.internal.registry.TagSpec;
import java.util.Objects;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * The tags of one test context. A reset closes them and erases their counters. They open again, as in a new process, at the
 * first ID or when the test method begins. By then the test has truncated its tables, or inserted the rows to go on above.
 *
 * <p>Invariant: the fields change under this object's monitor. Outside a test method the tags make no regular checks, which
 * would take a truncation for a loss.
 */
final class ResettableTags {

    static final String NAME = "idStarterResettableTags";

    private final ConfigurableApplicationContext context;
    private volatile boolean open = true;

    ResettableTags(ConfigurableApplicationContext context) {
        this.context = context;
    }

    private RegistryOwner owner() {
        return context.getBean(RegistryOwner.class);
    }

    /** The tag's latest generator, which may be closed. */
    IdGenerator generator(String tag) {
        return Objects.requireNonNull(owner().registry().get(tag));
    }

    synchronized void reset() {
        close();
        new StoredCounters(context, owner().registry()).erase();
    }

    /** The IDs of a fixture stay used, unless the set-up has gone on to truncate the starter's tables. */
    synchronized void beginTest() {
        if (open && owner().registry().hasLostARecord()) {
            reset();
        }
        requireOpen();
        owner().registry().unsuspend();
    }

    synchronized void endTest() {
        owner().registry().suspend();
    }

    synchronized void close() {
        open = false;
        owner().close();
    }

    void requireOpen() {
        if (!open) {
            reopen();
        }
    }

    private synchronized void reopen() {
        if (open) {
            return;
        }
        try {
            owner().reopen(ResettableTags::withoutMove);
        } catch (StoreUnavailableException e) {
            throw new StoreUnavailableException(
                    "@ResetIds could not open the tags. If the test's own transaction has emptied the starter's tables, it"
                            + " still locks them: run that script with @SqlConfig(transactionMode = ISOLATED). "
                            + e.getMessage(),
                    e);
        }
        owner().registry().suspend();
        open = true;
    }

    /** A tag that was moved begins at its start too, and not where its former place has stopped. */
    private static TagSpec withoutMove(TagSpec spec) {
        return spec.movedFrom() == null
                ? spec
                : new TagSpec(
                        spec.settings(),
                        spec.strategy(),
                        spec.store(),
                        spec.floorQuery(),
                        null,
                        true,
                        spec.checkData());
    }
}
