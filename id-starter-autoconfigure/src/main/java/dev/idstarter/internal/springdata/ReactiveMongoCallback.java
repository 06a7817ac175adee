package dev.idstarter.internal.springdata;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.MappedClasses;
import dev.idstarter.internal.entity.MappedClasses.Framework;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.springframework.core.Ordered;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.mongodb.core.mapping.event.ReactiveBeforeConvertCallback;

/** Fills what {@code ReactiveMongoTemplate} writes. */
public final class ReactiveMongoCallback implements ReactiveBeforeConvertCallback<Object>, Ordered {

    private final ReactiveWrites writes;

    public ReactiveMongoCallback(EntityIds ids) {
        writes = new ReactiveWrites(() -> ids, DataModule.MONGODB);
    }

    public static TemplatePostProcessor templatePostProcessor(Supplier<EntityIds> ids, Supplier<MappedClasses> mapped) {
        return new TemplatePostProcessor(
                ReactiveMongoTemplate.class,
                template -> template.getConverter().getMappingContext(),
                Framework.MONGODB,
                mapped,
                new ReactiveWrites(ids, DataModule.MONGODB));
    }

    @Override
    public Publisher<Object> onBeforeConvert(Object entity, String collection) {
        return writes.fill(entity);
    }

    @Override
    public int getOrder() {
        return DataModule.CALLBACK_ORDER;
    }
}
