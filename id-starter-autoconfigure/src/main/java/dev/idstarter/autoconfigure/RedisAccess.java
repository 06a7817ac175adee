package dev.idstarter.autoconfigure;

import dev.idstarter.internal.engine.StoreDriver;
import dev.idstarter.internal.redis.RedisStore;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** The application's Redis connection factory, kept apart so that nothing else loads Spring Data Redis. */
final class RedisAccess {

    private final ObjectProvider<RedisConnectionFactory> factories;
    private final IdStarterProperties shared;

    RedisAccess(ObjectProvider<RedisConnectionFactory> factories, IdStarterProperties shared) {
        this.factories = factories;
        this.shared = shared;
    }

    StoreDriver store(String neededBy) {
        RedisConnectionFactory factory = factories.getIfUnique();
        if (factory == null) {
            throw SpringApplicationParts.noRedis(neededBy);
        }
        // Just under the timeout, so that a caller learns the cause and a dead connection is replaced soon.
        return new RedisStore(
                factory,
                shared.redis().keyPrefix(),
                shared.redis().waitForReplicas(),
                shared.timeout().multipliedBy(5).dividedBy(6));
    }
}
