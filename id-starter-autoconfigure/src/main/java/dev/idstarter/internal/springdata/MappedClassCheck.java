package dev.idstarter.internal.springdata;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.MappedClasses;
import dev.idstarter.internal.entity.MappedClasses.Framework;
import dev.idstarter.internal.entity.SequenceMember;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryInitializer;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.data.mapping.context.MappingContext;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.core.support.RepositoryFactoryBeanSupport;
import org.springframework.util.ReflectionUtils;

/**
 * Checks at start-up the annotated classes that Spring Data maps. A class may be mapped by several modules, as a JPA
 * entity that is also indexed for search is, so it is refused only if none of them can fill it.
 */
public final class MappedClassCheck implements BeanFactoryInitializer<ListableBeanFactory>, SmartInitializingSingleton {

    private static final String INSERT_ONLY = "org.springframework.data.relational.core.mapping.InsertOnlyProperty";
    private static final List<String> JPA_TYPES =
            List.of("jakarta.persistence.Entity", "jakarta.persistence.MappedSuperclass");

    /** A module that maps a class, and the bean that shows it. */
    private record Mapping(DataModule module, String bean) {}

    private final EntityIds ids;
    private final MappedClasses mapped;
    private final ListableBeanFactory beans;
    private final Map<Class<?>, List<Mapping>> mappings = new LinkedHashMap<>();

    public MappedClassCheck(EntityIds ids, MappedClasses mapped, ListableBeanFactory beans) {
        this.ids = ids;
        this.mapped = mapped;
        this.beans = beans;
    }

    /** Runs before the application's beans are created, so a refusal leaves the store as it was. */
    @Override
    public void initialize(ListableBeanFactory unused) {
        for (String name : beans.getBeanNamesForType(Repository.class, true, false)) {
            ResolvableType entity = ResolvableType.forClass(beans.getType(name, false))
                    .as(Repository.class)
                    .getGeneric(0);
            Class<?> factory = beans.getType(BeanFactory.FACTORY_BEAN_PREFIX + name, false);
            if (factory != null && RepositoryFactoryBeanSupport.class.isAssignableFrom(factory)) {
                addMapping(entity, new Mapping(DataModule.of(factory), name));
            } else {
                // The repository was built by hand, so its module is known only later, from its mapping context.
                DataModule.UNSERVED.filler(ids).check(entity);
            }
        }
        // With Spring Data JDBC present, the refusal waits: its mapping context may show that it saves the class too.
        if (mappingContexts().noneMatch(context -> context.module() == DataModule.JDBC)) {
            mappings.keySet().forEach(this::refuseGapless);
        }
    }

    /** The mapping contexts add the classes that have no repository. */
    @Override
    public void afterSingletonsInstantiated() {
        mappingContexts().filter(context -> context.module() != DataModule.JPA).forEach(context -> {
            MappingContext<?, ?> bean = beans.getBean(context.bean(), MappingContext.class);
            Mapping mapping = new Mapping(DataModule.of(bean.getClass()), context.bean());
            bean.getPersistentEntities()
                    .forEach(entity -> addMapping(ResolvableType.forClass(entity.getType()), mapping));
        });
        mappings.keySet().forEach(this::refuseGapless);
        mappings.keySet().forEach(this::refuseUnserved);
    }

    private Stream<Mapping> mappingContexts() {
        return Stream.of(beans.getBeanNamesForType(MappingContext.class, false, false))
                .flatMap(name -> Stream.ofNullable(beans.getType(name, false))
                        .map(type -> new Mapping(DataModule.of(type), name)));
    }

    /** JPA's classes are left out, because the Hibernate integrator checks them. */
    private void addMapping(ResolvableType type, Mapping mapping) {
        if (mapping.module() != DataModule.JPA) {
            for (Class<?> annotated : mapping.module().filler(ids).check(type)) {
                mappings.computeIfAbsent(annotated, key -> new ArrayList<>()).add(mapping);
                Framework framework = mapping.module().framework();
                if (framework != null) {
                    mapped.add(framework, annotated);
                    refuseInsertOnlyDrafts(annotated);
                }
            }
        }
    }

    private void refuseInsertOnlyDrafts(Class<?> type) {
        for (SequenceMember member : ids.members(type)) {
            Field field = ReflectionUtils.findField(type, member.property());
            if (member.isDeferred()
                    && field != null
                    && MergedAnnotations.from(field).isPresent(INSERT_ONLY)) {
                throw member.refusal("is deferred, but no update can write it.", "Remove @InsertOnlyProperty.");
            }
        }
    }

    private void refuseGapless(Class<?> type) {
        if (isJpa(type) || !mappingsBy(type, Set.of(DataModule.JDBC)).isEmpty()) {
            return;
        }
        refuseGapless(type, mappingsBy(type, Set.of(DataModule.R2DBC, DataModule.MONGODB)));
    }

    private void refuseGapless(Class<?> type, List<Mapping> withoutJdbc) {
        for (Mapping mapping : withoutJdbc) {
            for (SequenceMember member : ids.members(type)) {
                if (ids.isGapless(member)) {
                    throw member.refusal(
                            "names the gapless tag " + quote(member.tag()) + ", but "
                                    + mapping.module().title()
                                    + " does not write in the JDBC transaction that holds such a number.",
                            EntityWrites.USE_ANOTHER_TAG);
                }
            }
        }
    }

    /** The application may just copy to the unserved module a class that another framework has filled. */
    private void refuseUnserved(Class<?> type) {
        List<Mapping> unserved = mappingsBy(type, Set.of(DataModule.UNSERVED));
        if (isJpa(type) || mapped.isMappedBy(Framework.MYBATIS, type) || !unserved.equals(mappings.get(type))) {
            return;
        }
        refuseGapless(type, unserved);
        for (SequenceMember member : ids.members(type)) {
            if (!member.isDeferred()) {
                throw member.refusal(
                        "the Spring Data module of bean "
                                + quote(unserved.get(0).bean())
                                + " would save unset. The modules that are served are JPA, JDBC, R2DBC and MongoDB.",
                        "Set deferred = true, and call IdGenerators.assign before you save. Or remove the annotation.");
            }
        }
    }

    private List<Mapping> mappingsBy(Class<?> type, Set<DataModule> modules) {
        return mappings.getOrDefault(type, List.of()).stream()
                .filter(mapping -> modules.contains(mapping.module()))
                .toList();
    }

    private static boolean isJpa(Class<?> type) {
        MergedAnnotations annotations = MergedAnnotations.from(type, SearchStrategy.DIRECT);
        return JPA_TYPES.stream().anyMatch(annotations::isPresent);
    }
}
