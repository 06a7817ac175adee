package com.example.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import dev.idstarter.SegmentSource;
import dev.idstarter.testservers.MongoServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleReactiveMongoDatabaseFactory;

/** The manual's two sources, which the build has copied from docs/stores.md. */
class RecipeTest {

    private final MongoServer server = MongoServer.shared();
    private final List<BsonDocument> reservations = new CopyOnWriteArrayList<>();

    /** The URI asks for the weakest acknowledged writes, which the recipe must override. */
    private final MongoClientSettings settings = MongoClientSettings.builder()
            .applyConnectionString(new ConnectionString(server.uri("recipe") + "?w=1&journal=false"))
            .addCommandListener(new CommandListener() {
                @Override
                public void commandStarted(CommandStartedEvent event) {
                    if (event.getCommandName().equals("findAndModify")) {
                        reservations.add(event.getCommand().clone());
                    }
                }
            })
            .build();

    private final MongoClient client = MongoClients.create(settings);
    private final com.mongodb.reactivestreams.client.MongoClient reactiveClient =
            com.mongodb.reactivestreams.client.MongoClients.create(settings);

    private final List<SegmentSource> sources = List.of(
            new BlockingRecipe().counters(new SimpleMongoClientDatabaseFactory(client, "recipe")),
            new ReactiveRecipe().counters(new SimpleReactiveMongoDatabaseFactory(reactiveClient, "recipe")));

    @AfterEach
    void close() {
        client.close();
        reactiveClient.close();
    }

    @Test
    void nodesThatRaceForANewCounterGetRangesOfTheirOwn() throws Exception {
        ExecutorService nodes = Executors.newFixedThreadPool(6);
        try {
            for (int day = 0; day < 25; day++) {
                String counter = "raced@" + day;
                CyclicBarrier start = new CyclicBarrier(6);
                List<Long> ends = new ArrayList<>();
                for (Future<Long> end : nodes.invokeAll(IntStream.range(0, 6)
                        .<Callable<Long>>mapToObj(node -> () -> {
                            start.await();
                            return sources.get(node % 2).reserve(counter, 10);
                        })
                        .toList())) {
                    ends.add(end.get());
                }
                assertThat(ends).containsExactlyInAnyOrder(10L, 20L, 30L, 40L, 50L, 60L);
            }
        } finally {
            nodes.shutdownNow();
        }
    }

    @Test
    void aReservationWaitsForTheJournalsOfAMajority() {
        sources.forEach(source -> source.reserve("durable", 1));

        assertThat(reservations)
                .hasSize(2)
                .extracting(command -> command.get("writeConcern"))
                .containsOnly(BsonDocument.parse("{w: 'majority', j: true}"));
    }

    @Test
    void aCounterThatWasInsertedByHandIsContinued() {
        client.getDatabase("recipe")
                .getCollection("id_counters")
                .insertOne(Document.parse("{_id: 'order', value: NumberLong(52000)}"));

        assertThat(sources.stream().map(source -> source.reserve("order", 5))).containsExactly(52005L, 52010L);
    }
}
