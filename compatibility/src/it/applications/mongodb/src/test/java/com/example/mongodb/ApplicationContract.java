package com.example.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.mongodb.Documents.Purchase;
import dev.idstarter.IdGenerators;
import dev.idstarter.testservers.MongoServer;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.mongodb.core.query.Query;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The one application that the tests of entities share. */
@SpringBootTest(classes = Application.class)
abstract class ApplicationContract {

    @Autowired
    MongoTemplate template;

    @Autowired
    ReactiveMongoTemplate reactive;

    @Autowired
    IdGenerators generators;

    /** Boot 4 has renamed the property. */
    @DynamicPropertySource
    static void server(DynamicPropertyRegistry properties) {
        String uri = MongoServer.shared().uri("shop");
        properties.add("spring.data.mongodb.uri", () -> uri);
        properties.add("spring.mongodb.uri", () -> uri);
    }

    @BeforeEach
    void emptyTheCollections() {
        template.getCollectionNames().stream()
                .filter(name -> !name.equals("id_counters"))
                .forEach(name -> template.remove(new Query(), name));
    }

    static void assertFilled(Purchase purchase) {
        assertThat(purchase.id()).isPositive();
        assertThat(purchase.orderNo()).matches("NO\\d+");
        assertThat(purchase.lines()).allMatch(line -> line.lineNo() != null);
    }
}
