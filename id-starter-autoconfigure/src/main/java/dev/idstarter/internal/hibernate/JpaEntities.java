package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityAssigner.JpaEntity;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds the session of an entity that the application holds, which may be a proxy, detached or new. */
public final class JpaEntities {

    private JpaEntities() {}

    /** Null for an object that is no JPA entity. */
    public static @Nullable JpaEntity find(Object object) {
        Hibernate.initialize(object);
        Object target = Hibernate.unproxy(object);
        SharedSessionContractImplementor session = null;
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof EntityManagerHolder holder && maps(holder.getEntityManager(), target.getClass())) {
                EntityManager manager = holder.getEntityManager();
                if (session == null || manager.contains(target)) {
                    session = (SharedSessionContractImplementor) manager.unwrap(Session.class);
                }
            }
        }
        return session != null || target.getClass().isAnnotationPresent(Entity.class)
                ? new JpaEntity(target, new HibernateSession(session))
                : null;
    }

    private static boolean maps(EntityManager manager, Class<?> type) {
        return manager.getMetamodel().getEntities().stream().anyMatch(entity -> type.equals(entity.getJavaType()));
    }
}
