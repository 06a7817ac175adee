package dev.idstarter.autoconfigure;

import dev.idstarter.internal.Text;
import dev.idstarter.internal.config.IdStarterProperties;
import dev.idstarter.internal.config.Settings;
import dev.idstarter.internal.config.TagProperties;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.redis.RedisStore;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationListener;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** The application's Redis connection factory, kept apart so that nothing else loads Spring Data Redis. */
final class RedisAccess implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {

    private final ObjectProvider<RedisConnectionFactory> factories;
    private final IdStarterProperties shared;
    private final boolean hasTags;
    private volatile @Nullable RedisConnectionFactory used;
    private volatile boolean running;
    private boolean closing;

    RedisAccess(ObjectProvider<RedisConnectionFactory> factories, Settings settings) {
        this.factories = factories;
        this.shared = settings.shared();
        this.hasTags = settings.tags().values().stream()
                .anyMatch(tag -> tag.store().equals(Text.value(TagProperties.Store.REDIS)));
    }

    StoreDriver store(String neededBy) {
        RedisConnectionFactory factory = factories.getIfUnique();
        if (factory == null) {
            throw SpringRegistryHost.noRedis(neededBy);
        }
        used = factory;
        // Just under the timeout, so that a caller learns the cause and a dead connection is replaced soon.
        return new RedisStore(
                factory,
                shared.redis().keyPrefix(),
                shared.redis().waitForReplicas(),
                shared.timeout().multipliedBy(5).dividedBy(6));
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        // A child context's event arrives here too.
        closing |= event.getApplicationContext().containsLocalBean(IdStarterAutoConfiguration.REDIS_ACCESS);
    }

    @Override
    public void start() {
        running = true;
    }

    /** A closing context stops the factory before it destroys the beans that may still need IDs. Destroying it stops it again. */
    @Override
    public void stop() {
        running = false;
        if (closing && hasTags && used instanceof Lifecycle factory && !factory.isRunning()) {
            factory.start();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Stops after the factory. */
    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }
}
