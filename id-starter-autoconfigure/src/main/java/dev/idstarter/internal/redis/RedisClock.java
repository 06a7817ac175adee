package dev.idstarter.internal.redis;

import dev.idstarter.internal.SetupException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Reads the time of a Redis server, or of whichever primary of a cluster answers first. */
final class RedisClock {

    /** One in each third of the slots. */
    private static final List<String> HASH_TAGS = List.of("b", "c", "a");

    private final boolean cluster;
    private final Function<String, List<String>> time;
    private final SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("id-starter-redis-clock-");
    private final Map<String, CompletableFuture<List<String>>> questions = new HashMap<>();

    /**
     * Asks nothing yet.
     *
     * @param time runs the script's step on the server that holds a hash tag
     */
    RedisClock(boolean cluster, Function<String, List<String>> time) {
        this.cluster = cluster;
        this.time = time;
        threads.setDaemon(true);
    }

    long millis() {
        List<String> reply = cluster ? firstReply() : time.apply(HASH_TAGS.get(0));
        if (reply.size() == 1) {
            throw new SetupException(
                    "Redis refuses the TIME command, by which the nodes' clocks are checked: " + reply.get(0) + ".",
                    "Give the Redis user the right +time. The manual's Redis page lists all rights.");
        }
        return Long.parseLong(reply.get(0)) * 1000 + Long.parseLong(reply.get(1)) / 1000;
    }

    private List<String> firstReply() {
        CompletableFuture<List<String>> first = new CompletableFuture<>();
        CompletableFuture<?>[] answers = HASH_TAGS.stream()
                .map(tag -> ask(tag).thenAccept(first::complete))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.anyOf(first, CompletableFuture.allOf(answers)).join();
        } catch (CompletionException e) {
            if (!first.isDone()) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        }
        return first.join();
    }

    /** A primary that hangs is not asked again meanwhile, and so holds one thread. */
    private synchronized CompletableFuture<List<String>> ask(String hashTag) {
        CompletableFuture<List<String>> question = questions.get(hashTag);
        if (question == null || question.isDone()) {
            question = CompletableFuture.supplyAsync(() -> time.apply(hashTag), threads);
            questions.put(hashTag, question);
        }
        return question;
    }
}
