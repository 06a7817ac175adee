package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.service.ServiceRegistry;

/**
 * Hibernate creates the generator and the integrator itself, so the context's {@link EntityIds} reaches them as a
 * setting of their factory. Unlike Hibernate's bean container, a setting also serves factories that Boot did not configure.
 */
final class EntityIdsSetting {

    static final String NAME = "dev.idstarter.entity-ids";

    private EntityIdsSetting() {}

    static EntityIds read(ServiceRegistry services, SequenceMember wantedBy) {
        Object setting = services.requireService(ConfigurationService.class)
                .getSettings()
                .get(NAME);
        if (setting instanceof EntityIds ids) {
            return ids;
        }
        throw wantedBy.refusal(
                "belongs to an entity manager factory that id-starter does not serve.",
                "Declare the factory as a LocalContainerEntityManagerFactoryBean bean, and leave id-starter.enabled on.");
    }
}
