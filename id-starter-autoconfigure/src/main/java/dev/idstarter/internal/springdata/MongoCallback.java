package dev.idstarter.internal.springdata;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.MappedClasses;
import dev.idstarter.internal.entity.MappedClasses.Framework;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.core.Ordered;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.mapping.event.BeforeConvertCallback;
import org.springframework.util.function.SingletonSupplier;

/** Fills what {@code MongoTemplate} writes, on the caller's thread. */
public final class MongoCallback implements BeforeConvertCallback<Object>, Ordered {

    private final EntityWrites writes;

    public MongoCallback(EntityIds ids) {
        writes = new EntityWrites(ids, DataModule.MONGODB);
    }

    public static TemplatePostProcessor templatePostProcessor(Supplier<EntityIds> ids, Supplier<MappedClasses> mapped) {
        Supplier<EntityWrites> writes =
                SingletonSupplier.of(() -> new EntityWrites(ids.get(), DataModule.MONGODB))::obtain;
        return new TemplatePostProcessor(
                MongoTemplate.class,
                template -> template.getConverter().getMappingContext(),
                Framework.MONGODB,
                mapped,
                call -> {
                    TemplateWrite write = TemplateWrite.of(call);
                    Object argument = write.argument(call);
                    if (argument != null && writes.get().lacksIds(argument)) {
                        if (write == TemplateWrite.INSERT) {
                            return writes.get()
                                    .batchesFor(argument)
                                    .during(() -> {
                                        call.getArguments()[0] = writes.get().fillIfItLooksStored(argument);
                                        return Optional.ofNullable(call.proceed());
                                    })
                                    .orElse(null);
                        }
                        writes.get().refuseUnset(argument, TemplateWrite.nameOf(call));
                    }
                    return call.proceed();
                });
    }

    @Override
    public Object onBeforeConvert(Object entity, String collection) {
        return writes.takesIds(entity, false) ? writes.fill(entity, false) : entity;
    }

    @Override
    public int getOrder() {
        return DataModule.CALLBACK_ORDER;
    }
}
