package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityIds;
import java.util.function.Supplier;
import org.hibernate.cfg.QuerySettings;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Hands the context's tags, and the check of HQL inserts, to each entity manager factory before it boots. */
public final class EntityManagerFactoryPostProcessor implements BeanPostProcessor, PriorityOrdered {

    private final Supplier<EntityIds> ids;

    public EntityManagerFactoryPostProcessor(Supplier<EntityIds> ids) {
        this.ids = ids;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            factory.getJpaPropertyMap().put(EntityIdsSetting.NAME, ids.get());
            factory.getJpaPropertyMap()
                    .putIfAbsent(QuerySettings.SEMANTIC_QUERY_TRANSLATOR, HqlInsertCheck.class.getName());
        }
        return bean;
    }

    /** Registered early, since another post-processor may need a repository, and so create the factory. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
