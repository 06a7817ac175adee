package dev.idstarter.internal.springdata;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.harness.Entities;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.entity.EntityIds;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.data.annotation.Id;
import reactor.core.publisher.Flux;

class ReactiveWritesTest {

    record Order(@Id Long id, @GeneratedSequence("t") String orderNo) {}

    record History(@Id Long id, @GeneratedSequence("t") String entryNo) {}

    /** R2DBC's template, as far as the interceptor sees it. The outside applications use the real one. */
    public interface Template {
        Flux<Object> insert(Object entity);

        Flux<Object> update(Object entity);
    }

    @Test
    void anInsertByACallbackOfAnUpdateIsFilled() {
        try (SqlBackend store = SqlBackend.h2();
                Node node = store.node().tag("t").start()) {
            EntityIds ids = new Entities(node).ids;
            ReactiveWrites writes = new ReactiveWrites(() -> ids, DataModule.R2DBC);
            ProxyFactory proxy = new ProxyFactory(Template.class, writes);
            Template template = (Template) proxy.getProxy();
            proxy.setTarget(new Template() {
                @Override
                public Flux<Object> insert(Object entity) {
                    return writes.fill(entity).flux();
                }

                @Override
                public Flux<Object> update(Object entity) {
                    return Flux.concat(
                            writes.fill(entity),
                            insert(new History(null, null)),
                            template.insert(new Order(null, null)));
                }
            });

            assertThat(template.update(new Order(7L, null)).toIterable())
                    .containsExactly(new Order(7L, null), new History(null, "1"), new Order(null, "2"));
        }
    }

    @Test
    void anInsertOfAListTakesOneBatchFromAShardedTag() {
        try (SqlBackend store = SqlBackend.h2();
                Node node = store.node()
                        .tag("t", "strategy=sharded-step", "date-pattern=none", "digits=3")
                        .start()) {
            EntityIds ids = new Entities(node).ids;
            ReactiveWrites writes = new ReactiveWrites(() -> ids, DataModule.MONGODB);
            Template mongo = mock(Template.class);
            when(mongo.insert(any()))
                    .thenAnswer(call ->
                            Flux.fromIterable(call.<List<Object>>getArgument(0)).flatMap(writes::fill));
            ProxyFactory proxy = new ProxyFactory(Template.class, writes);
            proxy.setTarget(mongo);

            Flux<Object> inserted = ((Template) proxy.getProxy()).insert(times(100, () -> new Order(null, null)));

            assertThat(inserted.collectList().block()).hasSize(100).endsWith(new Order(null, "100"));
            assertThat(node.status("t").succeeded().count()).isEqualTo(1);
        }
    }
}
