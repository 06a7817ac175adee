package dev.idstarter.internal.springdata;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.MappedClasses;
import dev.idstarter.internal.entity.MappedClasses.Framework;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.springframework.core.Ordered;
import org.springframework.data.r2dbc.core.R2dbcEntityTemplate;
import org.springframework.data.r2dbc.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.sql.SqlIdentifier;

/** Fills what {@code R2dbcEntityTemplate} writes. */
public final class R2dbcCallback implements BeforeConvertCallback<Object>, Ordered {

    private final ReactiveWrites writes;

    public R2dbcCallback(EntityIds ids) {
        writes = new ReactiveWrites(() -> ids, DataModule.R2DBC);
    }

    public static TemplatePostProcessor templatePostProcessor(Supplier<EntityIds> ids, Supplier<MappedClasses> mapped) {
        return new TemplatePostProcessor(
                R2dbcEntityTemplate.class,
                template -> template.getConverter().getMappingContext(),
                Framework.R2DBC,
                mapped,
                new ReactiveWrites(ids, DataModule.R2DBC));
    }

    @Override
    public Publisher<Object> onBeforeConvert(Object entity, SqlIdentifier table) {
        return writes.fill(entity);
    }

    @Override
    public int getOrder() {
        return DataModule.CALLBACK_ORDER;
    }
}
