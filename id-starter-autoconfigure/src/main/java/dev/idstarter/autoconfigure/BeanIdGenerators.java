package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.UnknownTagException;
import dev.idstarter.internal.config.TagNames;
import dev.idstarter.internal.entity.EntityAssigner;
import dev.idstarter.internal.registry.Registry;
import dev.idstarter.internal.registry.RegistryOwner;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.BeanFactory;

/** Gives out each tag's bean, so that an application's replacement or a test's mock applies everywhere. */
final class BeanIdGenerators implements IdGenerators {

    private final Set<String> configured;
    private final RegistryOwner owner;
    private final BeanFactory beans;
    private final Map<String, IdGenerator> found = new ConcurrentHashMap<>();

    BeanIdGenerators(Set<String> configured, RegistryOwner owner, BeanFactory beans) {
        this.configured = configured;
        this.owner = owner;
        this.beans = beans;
    }

    @Override
    public IdGenerator get(String tag) {
        IdGenerator generator = found.get(tag);
        if (generator != null) {
            return generator;
        }
        if (configured.contains(tag) && beans.containsBean(TagNames.beanName(tag))) {
            generator = beans.getBean(TagNames.beanName(tag), IdGenerator.class);
            found.put(tag, generator);
            return generator;
        }
        Registry registry = owner.registry();
        generator = registry.get(tag) != null || TagNames.isValid(tag) ? registry.find(tag) : null;
        if (generator == null) {
            throw new UnknownTagException(
                    "There is no tag " + quote(tag) + ". Add it under id-starter.tags; names are case-sensitive.");
        }
        return generator;
    }

    @Override
    public <T> T assign(T entity) {
        return beans.getBean(EntityAssigner.class).assign(entity);
    }

    @Override
    public Set<String> tags() {
        Set<String> tags = new LinkedHashSet<>(configured);
        tags.addAll(owner.registry().tags());
        return Collections.unmodifiableSet(tags);
    }
}
