package dev.idstarter.internal.redis;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.ReturnType;

/**
 * Runs a script on connections straight from the factory, so that no template's serializers or transaction apply. It
 * serves any driver; {@link LettuceScripts} does better for Lettuce.
 */
class Scripts implements AutoCloseable {

    record Call(List<byte[]> keys, List<byte[]> args) {}

    final RedisConnectionFactory factory;
    final byte[] script;

    Scripts(RedisConnectionFactory factory, byte[] script) {
        this.factory = factory;
        this.script = script;
    }

    /** Gives each call's reply, which throws when it is opened if that call failed. */
    List<Supplier<List<byte[]>>> run(List<Call> calls) {
        return calls.stream()
                .<Supplier<List<byte[]>>>map(call -> () -> run(call))
                .toList();
    }

    private List<byte[]> run(Call call) {
        byte[][] keysAndArgs =
                Stream.concat(call.keys().stream(), call.args().stream()).toArray(byte[][]::new);
        try (RedisConnection connection = factory.getConnection()) {
            List<byte[]> reply = connection
                    .scriptingCommands()
                    .eval(script, ReturnType.MULTI, call.keys().size(), keysAndArgs);
            return Objects.requireNonNull(reply, "Redis gave no reply");
        }
    }

    @Override
    public void close() {}
}
