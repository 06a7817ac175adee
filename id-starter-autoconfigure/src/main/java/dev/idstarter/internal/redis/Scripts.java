package dev.idstarter.internal.redis;

import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Runs one script on the primary that holds its keys. */
interface Scripts extends AutoCloseable {

    /**
     * One run of the script.
     *
     * @param confirmed whether the reply counts only once the replicas have what was written
     */
    record Call(List<byte[]> keys, List<byte[]> args, boolean confirmed) {}

    static Scripts of(RedisConnectionFactory factory, byte[] script, Replicas replicas, Duration patience) {
        return factory instanceof LettuceConnectionFactory lettuce && LettuceRoutes.knowsThePrimary(lettuce)
                ? new LettuceScripts(new LettuceRoutes(lettuce, patience), script, replicas, patience)
                : new FactoryScripts(factory, script, replicas);
    }

    /** Gives each call's reply, which throws when it is opened if that call failed. */
    List<Supplier<List<byte[]>>> run(List<Call> calls);

    boolean isCluster();

    /**
     * The settings that match the patterns, and the fields of {@code INFO}, as far as the servers tell them.
     * A name may follow its server's address and a dot.
     */
    Properties settings(List<String> patterns);

    /** Closes the connections of its own. The next call opens new ones. */
    void disconnect();

    @Override
    void close();
}
