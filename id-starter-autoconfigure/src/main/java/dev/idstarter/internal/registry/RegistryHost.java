package dev.idstarter.internal.registry;

import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.rows.IdColumn;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.format.IdFormat;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the registry needs of the application around it. */
public interface RegistryHost {

    /**
     * The driver of a named store. It has not connected yet.
     *
     * @param neededBy the tag or property to name if the application has no such store
     */
    StoreDriver driver(String store, String neededBy);

    /** The stores with records that the application is set up for, whether or not a tag uses them. */
    List<String> stores();

    /** Whether tags may keep their counters in a store that is known to forget. */
    default boolean acceptsDataLoss() {
        return false;
    }

    /** The one value that a floor query selects within the limit; null for NULL or no row. */
    @Nullable
    Object floor(String tag, String query, Duration limit);

    /** A series' floor query, which may select many IDs, and has a parameter for each part of the scope. */
    IdColumn floorColumn(String tag, String query, List<String> scope);

    /** Whether the tag fills a column that will be given to its {@link DataCheck}, and then {@link Registry#prefill} called. */
    default boolean hasColumns(String tag) {
        return false;
    }

    /** The strategy of that name, with the settings of a tag that only its store describes; null if there is none. */
    @Nullable
    Strategy strategy(String name);

    /** The format of a listed tag is known. This may still refuse it: nothing has been written. */
    void settled(TagSpec spec, IdFormat format);

    /** A tag has begun to issue. */
    void opened(Issuer issuer);
}
