package dev.idstarter.internal.engine.tag;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.store.StoreLane;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A caller that waits for numbers. It is answered once; numbers granted after it has given up are a gap. */
public final class Request {

    private final int count;
    private final boolean exact;
    private final StoreLane.Wait wait;
    private final Duration timeout;

    // A supplier, so that an exception is made on the caller's thread and has the caller's stack.
    private final CompletableFuture<Supplier<List<Run>>> answer = new CompletableFuture<>();

    /** Admits the caller as {@link StoreLane#admit} does. The caller must go on to {@link #await}. */
    public Request(TagContext tag, Object queue, int count) {
        this(tag, queue, count, true);
    }

    Request(TagContext tag, Object queue, int count, boolean exact) {
        this.count = count;
        this.exact = exact;
        this.wait = tag.lane().admit(null, queue);
        this.timeout = tag.executor().timeout();
    }

    public int count() {
        return count;
    }

    /** False if fewer numbers will do. */
    boolean isExact() {
        return exact;
    }

    /** Waits for the answer. Without one, runs {@code withdraw} and throws. */
    public List<Run> await(Runnable withdraw) {
        return wait.until(answer, timeout, () -> {
                    answer.cancel(false);
                    withdraw.run();
                })
                .get();
    }

    public boolean isAnswered() {
        return answer.isDone();
    }

    public void grant(List<Run> runs) {
        answer.complete(() -> runs);
    }

    public void refuse(Supplier<? extends IdGenerationException> refusal) {
        answer.complete(() -> {
            throw refusal.get();
        });
    }
}
