package com.example.mongodb;

import com.example.mongodb.Documents.Purchases;
import dev.idstarter.SegmentSource;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan.Filter;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.FilterType;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.config.EnableMongoAuditing;
import org.springframework.data.mongodb.config.EnableReactiveMongoAuditing;
import org.springframework.data.mongodb.repository.config.EnableMongoRepositories;
import org.springframework.data.mongodb.repository.config.EnableReactiveMongoRepositories;

@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableMongoRepositories(
        considerNestedRepositories = true,
        includeFilters = @Filter(type = FilterType.ASSIGNABLE_TYPE, classes = Purchases.class))
@EnableReactiveMongoRepositories(considerNestedRepositories = true)
@EnableMongoAuditing
@EnableReactiveMongoAuditing
class Application {

    /** While a test holds this, the store does not answer for the tag {@code slow}. */
    static final ReentrantLock SLOW_STORE = new ReentrantLock();

    @Bean
    SegmentSource counters(MongoDatabaseFactory mongo) {
        SegmentSource recipe = new BlockingRecipe().counters(mongo);
        return (counter, n) -> {
            if (counter.equals("slow")) {
                SLOW_STORE.lock();
                SLOW_STORE.unlock();
            }
            return recipe.reserve(counter, n);
        };
    }
}
