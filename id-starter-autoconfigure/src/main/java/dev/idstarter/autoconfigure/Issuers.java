package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.autoconfigure.Stores.Route;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Floor;
import dev.idstarter.internal.engine.Issuer;
import dev.idstarter.internal.engine.OpenTags;
import dev.idstarter.internal.engine.RecordStore;
import dev.idstarter.internal.format.IdFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** Opens the configured tags, all checked before any is written, and owns their generators until the context closes. */
final class Issuers implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(Issuers.class);

    private record Surveyed(
            String tag,
            Route route,
            IdFormat format,
            @Nullable Floor floor) {}

    private final Stores stores;
    private final OpenTags monitored;
    private final Map<String, Issuer> open = new ConcurrentHashMap<>();
    private final @Nullable Discovery discovery;

    Issuers(Settings settings, ConfiguredCatalog catalog, OpenTags monitored, BeanFactory beans) {
        this.stores = new Stores(settings.shared(), beans);
        this.monitored = monitored;
        try {
            List<Surveyed> surveyed = settings.tags().values().stream()
                    .filter(config -> !isReplaced(config.tag(), beans))
                    .map(config -> survey(config, catalog))
                    .toList();
            this.discovery =
                    settings.shared().discoverTags() ? new Discovery(settings.shared(), stores, this::serve) : null;
            warnOfOverlaps(surveyed);
            stores.createMissingTables();
            List<Issuer> issuers = surveyed.stream()
                    .map(tag -> Stores.during(
                            tag.route().link(),
                            "open tag " + quote(tag.tag()),
                            () -> tag.route().opener().open(tag.floor())))
                    .toList();
            issuers.forEach(this::serve);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A tag whose bean is the application's own, or a mock, needs no store. */
    private static boolean isReplaced(String tag, BeanFactory beans) {
        String name = TagNames.beanName(tag);
        return beans.containsBean(name) && !beans.isTypeMatch(name, Issuer.class);
    }

    private Surveyed survey(TagConfig config, ConfiguredCatalog catalog) {
        String tag = config.tag();
        Route route = stores.route(config);
        IdFormat format = Stores.during(route.link(), "check tag " + quote(tag), route.opener()::survey);
        catalog.settle(config, format);
        String query = config.floorQuery();
        RecordStore records = route.records();
        if (query == null || records == null) {
            return new Surveyed(tag, route, format, null);
        }
        Object result = stores.sqlAccess(property(tag, "floor-query")).floor(tag, query);
        return new Surveyed(
                tag,
                route,
                format,
                Floor.decode(result, config.settings(), format, route.link().clock(), records.ceiling(false)));
    }

    /** Only prefixes that agree up to their first digit can give equal IDs, so only those are compared. */
    private static void warnOfOverlaps(List<Surveyed> tags) {
        Map<String, List<IdFormat>> byStem = new HashMap<>();
        for (Surveyed tag : tags) {
            IdFormat format = tag.format();
            if (!format.prefix().isEmpty()) {
                List<IdFormat> earlier =
                        byStem.computeIfAbsent(format.prefix().replaceFirst("[0-9].*", ""), stem -> new ArrayList<>());
                earlier.stream()
                        .filter(format::overlaps)
                        .findFirst()
                        .ifPresent(other -> LOG.warn("Tags " + quote(other.tag()) + " (" + other.shape() + ") and "
                                + quote(format.tag()) + " (" + format.shape()
                                + ") could issue equal IDs, since each has"
                                + " its own counter. Give them different prefixes if their IDs must differ."));
                earlier.add(format);
            }
        }
    }

    private void serve(Issuer issuer) {
        issuer.warmUp();
        open.put(issuer.tag(), issuer);
        monitored.add(issuer::status);
        LOG.info(issuer);
    }

    /** The factory method of each tag's bean. */
    Issuer configured(String tag) {
        Issuer issuer = open.get(tag);
        if (issuer == null) {
            throw new SetupException(
                    "Tag " + quote(tag)
                            + " was configured when the application was processed ahead of time, but is not now.",
                    "Configure it again, or rebuild the application.");
        }
        return issuer;
    }

    /** An open tag, or one that can be discovered; null if there is none of that name. */
    @Nullable
    Issuer find(String tag) {
        if (discovery != null && !open.containsKey(tag)) {
            discovery.look(tag);
        }
        return open.get(tag);
    }

    List<String> tags() {
        return open.keySet().stream().sorted().toList();
    }

    @Override
    public void close() {
        open.values().forEach(Issuer::retire);
        stores.close();
    }
}
