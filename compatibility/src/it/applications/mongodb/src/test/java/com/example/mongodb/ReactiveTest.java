package com.example.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.mongodb.Documents.Customer;
import com.example.mongodb.Documents.Purchase;
import com.example.mongodb.Documents.ReactivePurchases;
import com.example.mongodb.Documents.Slow;
import com.mongodb.ClientSessionOptions;
import com.mongodb.session.ClientSession;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.mongodb.core.BulkOperations.BulkMode;
import org.springframework.data.mongodb.core.ReplaceOptions;
import org.springframework.data.mongodb.core.query.Query;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

class ReactiveTest extends DocumentsContract {

    private final Scheduler loop = Schedulers.newSingle("loop");

    @Autowired
    ReactivePurchases purchases;

    @AfterEach
    void stopTheLoop() {
        loop.dispose();
    }

    @Override
    <T> T insert(T entity) {
        return reactive.insert(entity).block();
    }

    @Override
    <T> T save(T entity) {
        return reactive.save(entity).block();
    }

    @Override
    List<Function<Purchase, Purchase>> singleInserts() {
        return List.of(
                this::insert,
                this::save,
                purchase -> purchases.save(purchase).block(),
                purchase -> purchases.saveAll(Flux.just(purchase)).blockLast(),
                purchase -> reactive.insert(Mono.just(purchase)).block(),
                purchase -> reactive.insert(Purchase.class).one(purchase).block());
    }

    @Override
    List<Function<List<Purchase>, List<Purchase>>> batchInserts() {
        return List.of(
                batch -> purchases.saveAll(batch).collectList().block(),
                batch -> reactive.insertAll(Mono.just(batch)).collectList().block());
    }

    @Override
    void insertInBulk(Purchase purchase) {
        reactive.bulkOps(BulkMode.ORDERED, Purchase.class)
                .insert(purchase)
                .execute()
                .block();
    }

    @Override
    List<Function<Purchase, Object>> replacements() {
        return List.of(
                purchase -> reactive.replace(
                                new Query(),
                                purchase,
                                ReplaceOptions.replaceOptions().upsert())
                        .block(),
                purchase -> reactive.findAndReplace(new Query(), purchase).block());
    }

    @Override
    void insertInASession(Customer customer) {
        reactive.withSession(ClientSessionOptions.builder().build())
                .execute(session -> session.insert(customer), ClientSession::close)
                .blockLast();
    }

    @Test
    void anInsertTakesNoIdUntilItIsSubscribedAndNewOnesEachTime() {
        long before = generators.get("order").nextLong();
        Mono<Purchase> insert = reactive.insert(Purchase.of(null, null));
        assertThat(generators.get("order").nextLong()).isEqualTo(before + 1);

        assertThat(insert.repeat(1).map(Purchase::orderNo).collectList().block())
                .containsExactly("NO" + (before + 2), "NO" + (before + 3));
    }

    /** An insert is moved by the template's proxy, and a save by the callback. */
    @ParameterizedTest
    @ValueSource(strings = {"insert", "save"})
    void theLoopGoesOnServingWhileAWriteWaitsForTheStore(String method) {
        CompletableFuture<Long> written;
        Application.SLOW_STORE.lock();
        try {
            written = Flux.range(0, 5)
                    .concatMap(i -> Mono.defer(() -> method.equals("insert")
                                    ? reactive.insert(new Slow(null))
                                    : reactive.save(new Slow(null)))
                            .subscribeOn(loop))
                    .count()
                    .toFuture();
            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> Application.SLOW_STORE.hasQueuedThreads()
                            && !threadsWaitingForAnId().isEmpty());

            assertThat(threadsWaitingForAnId()).allMatch(name -> name.startsWith("boundedElastic"));
            assertFilled(Mono.defer(() -> purchases.save(Purchase.of(null, null)))
                    .subscribeOn(loop)
                    .block(Duration.ofSeconds(10)));
            assertThat(written).isNotDone();
        } finally {
            Application.SLOW_STORE.unlock();
        }
        assertThat(written.join()).isEqualTo(5);
    }

    private static List<String> threadsWaitingForAnId() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> Stream.of(thread.getValue())
                        .anyMatch(frame -> frame.getMethodName().equals("nextLong")))
                .map(thread -> thread.getKey().getName())
                .toList();
    }
}
