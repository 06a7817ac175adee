package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.function.Supplier;
import org.hibernate.cfg.QuerySettings;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.PriorityOrdered;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.util.ClassUtils;

/** Hands the context's tags, and the check of HQL inserts, to each entity manager factory before it boots. */
public final class EntityManagerFactoryPostProcessor implements BeanPostProcessor, PriorityOrdered {

    private final Supplier<EntityIds> ids;
    private final ConfigurableListableBeanFactory beans;

    public EntityManagerFactoryPostProcessor(Supplier<EntityIds> ids, ConfigurableListableBeanFactory beans) {
        this.ids = ids;
        this.beans = beans;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            factory.getJpaPropertyMap().put(EntityIdsSetting.NAME, ids.get());
            if (mayHaveAnnotatedColumns(name)) {
                factory.getJpaPropertyMap()
                        .putIfAbsent(QuerySettings.SEMANTIC_QUERY_TRANSLATOR, HqlInsertCheck.class.getName());
            }
        }
        return bean;
    }

    /** A factory's entities are known before it boots only if it was given them as a bean, as Boot's own factory is. */
    private boolean mayHaveAnnotatedColumns(String factory) {
        for (String dependency : beans.getDependenciesForBean(factory)) {
            if (beans.getSingleton(dependency) instanceof PersistenceManagedTypes types) {
                return types.getManagedClassNames().stream()
                        .map(type -> ClassUtils.resolveClassName(type, beans.getBeanClassLoader()))
                        .filter(type -> type.isAnnotationPresent(Entity.class))
                        .flatMap(type -> SequenceMember.in(type).stream())
                        .anyMatch(member -> !member.has(Id.class));
            }
        }
        return true;
    }

    /** Registered early, since another post-processor may need a repository, and so create the factory. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
