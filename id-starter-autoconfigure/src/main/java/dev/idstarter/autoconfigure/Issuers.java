package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.Text;
import dev.idstarter.internal.columns.EntityColumns;
import dev.idstarter.internal.config.ConfiguredCatalog;
import dev.idstarter.internal.config.IdStarterProperties;
import dev.idstarter.internal.config.Settings;
import dev.idstarter.internal.config.TagNames;
import dev.idstarter.internal.config.TagProperties;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.OpenTags;
import dev.idstarter.internal.registry.Registry;
import dev.idstarter.internal.registry.RegistryOptions;
import dev.idstarter.internal.registry.RegistryOwner;
import dev.idstarter.internal.registry.TagSpec;
import dev.idstarter.internal.strategy.series.SeriesIssuer;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.SingletonBeanRegistry;
import org.springframework.util.StringUtils;

/** The registry as a bean, which is also the factory bean of each tag's own bean. */
final class Issuers implements RegistryOwner {

    private final List<TagSpec> specs;
    private final Function<List<TagSpec>, Registry> opener;
    private final BeanFactory beans;
    private volatile Registry registry;
    private boolean closed;

    Issuers(Settings settings, ConfiguredCatalog catalog, OpenTags monitored, BeanFactory beans) {
        IdStarterProperties shared = settings.shared();
        RegistryOptions options = new RegistryOptions(
                beans.getBeanProvider(Clock.class).getIfUnique(Clock::systemUTC),
                Objects.requireNonNullElseGet(shared.zone(), ZoneId::systemDefault),
                shared.timeout(),
                Objects.requireNonNullElse(shared.startupTimeout(), shared.timeout()),
                shared.maxClockSkew(),
                shared.verifyInterval(),
                StringUtils.hasText(shared.restored()) ? shared.restored().strip() : null);
        this.specs = settings.tags().values().stream()
                .filter(spec -> !isReplaced(spec.tag(), beans))
                .toList();
        this.opener = tags -> new Registry(
                new SpringRegistryHost(beans, settings, catalog, monitored),
                options,
                tags,
                shared.discoverTags() ? Text.value(TagProperties.Store.JDBC) : null);
        this.beans = beans;
        this.registry = opener.apply(specs);
    }

    @Override
    public Registry registry() {
        return registry;
    }

    @Override
    public synchronized void reopen(UnaryOperator<TagSpec> settings) {
        close();
        registry = opener.apply(specs.stream().map(settings).toList());
        closed = false;
        beans.getBean(EntityColumns.class).checkAgain();
        registry.prefill();
    }

    /**
     * A tag whose bean is the application's own, or a mock, needs no store. A bean that exists already is one of those,
     * even if it is an issuer, as a stand-in in memory is.
     */
    private static boolean isReplaced(String tag, BeanFactory beans) {
        String name = TagNames.beanName(tag);
        return (beans instanceof SingletonBeanRegistry singletons && singletons.containsSingleton(name))
                || (beans.containsBean(name) && !beans.isTypeMatch(name, Issuer.class));
    }

    /** The factory method of each tag's bean. */
    Issuer configured(String tag) {
        return issuer(tag, Issuer.class);
    }

    /** As {@link #configured}, for a bean that is injected as an {@code IdSeries}. */
    SeriesIssuer series(String tag) {
        return issuer(tag, SeriesIssuer.class);
    }

    private <T extends Issuer> T issuer(String tag, Class<T> type) {
        Issuer issuer = registry.get(tag);
        if (!type.isInstance(issuer)) {
            throw new SetupException(
                    "Tag " + quote(tag) + " was " + (issuer == null ? "configured" : "a series")
                            + " when the application was processed ahead of time, but is not now.",
                    "Configure it again, or rebuild the application.");
        }
        return type.cast(issuer);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            registry.close();
        }
    }
}
