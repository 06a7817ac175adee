package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.OrmSession;
import dev.idstarter.internal.entity.Property;
import jakarta.persistence.Id;
import jakarta.transaction.Synchronization;
import java.lang.reflect.Field;
import java.sql.Connection;
import org.hibernate.Hibernate;
import org.hibernate.annotations.TenantId;
import org.hibernate.engine.spi.SelfDirtinessTracker;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.spi.EventSource;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * A Hibernate session, stateful or stateless, as a series sees it.
 *
 * @param session null for an entity that is numbered while no session is open
 */
record HibernateSession(@Nullable SharedSessionContractImplementor session) implements OrmSession {

    @Override
    public @Nullable Connection connection() {
        return session == null
                ? null
                : session.getJdbcCoordinator().getLogicalConnection().getPhysicalConnection();
    }

    /**
     * A proxy's own fields are empty, so it is loaded first. Its key is read without loading, which also works when it
     * is detached.
     */
    @Override
    public @Nullable Object read(Field field, Object owner) {
        LazyInitializer proxy = HibernateProxy.extractLazyInitializer(owner);
        if (proxy != null
                && field.isAnnotationPresent(Id.class)
                && ClassUtils.isAssignableValue(field.getType(), proxy.getInternalIdentifier())) {
            return proxy.getInternalIdentifier();
        }
        Hibernate.initialize(owner);
        return OrmSession.super.read(field, Hibernate.unproxy(owner));
    }

    /** Hibernate fills a {@code @TenantId} only just before the INSERT. */
    @Override
    public @Nullable Object valueAtInsert(Property property) {
        return session != null && property.annotation(TenantId.class.getName()).isPresent()
                ? session.getTenantIdentifierValue()
                : null;
    }

    /** A class with enhanced bytecode is flushed only for the changes that it knows of. */
    @Override
    public void changed(Object entity, String property) {
        if (entity instanceof SelfDirtinessTracker tracker) {
            tracker.$$_hibernate_trackChange(property);
        }
    }

    /**
     * A stateful session flushes after Spring's commit callbacks have run, so the check must be one of Hibernate's own
     * callbacks.
     */
    @Override
    public boolean checkAfterLastInsert(Runnable check) {
        if (!(session instanceof EventSource)) {
            return false;
        }
        session.getTransactionCoordinator().getLocalSynchronizations().registerSynchronization(new AfterFlush(check));
        return true;
    }

    /** A record, so that Hibernate, which keeps its callbacks in a set, runs the same check only once. */
    private record AfterFlush(Runnable check) implements Synchronization {

        @Override
        public void beforeCompletion() {
            check.run();
        }

        @Override
        public void afterCompletion(int status) {}
    }
}
