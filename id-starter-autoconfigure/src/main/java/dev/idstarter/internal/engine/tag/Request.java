package dev.idstarter.internal.engine.tag;

import dev.idstarter.IdGenerationException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A caller that waits for numbers. It is answered once; numbers granted after it has given up are a gap. */
public final class Request {

    private final int count;
    // A supplier, so that an exception is made on the caller's thread and has the caller's stack.
    public final CompletableFuture<Supplier<List<Run>>> answer = new CompletableFuture<>();

    public Request(int count) {
        this.count = count;
    }

    public int count() {
        return count;
    }

    public boolean isAnswered() {
        return answer.isDone();
    }

    public void grant(List<Run> runs) {
        answer.complete(() -> runs);
    }

    public void refuse(Supplier<? extends IdGenerationException> refusal) {
        refuse(answer, refusal);
    }

    public static <T> void refuse(
            CompletableFuture<Supplier<T>> answer, Supplier<? extends IdGenerationException> refusal) {
        answer.complete(() -> {
            throw refusal.get();
        });
    }
}
