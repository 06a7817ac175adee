package dev.idstarter.internal.springdata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.columns.EntityColumns;
import dev.idstarter.internal.entity.EntityIds;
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
            EntityIds ids = new EntityIds(
                    node.context().getBean(TagCatalog.class),
                    () -> node.context().getBean(IdGenerators.class),
                    () -> null,
                    node.context().getBean(EntityColumns.class));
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
}
