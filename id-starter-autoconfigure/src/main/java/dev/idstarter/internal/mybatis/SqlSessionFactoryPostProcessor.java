package dev.idstarter.internal.mybatis;

import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.MappedClasses;
import dev.idstarter.internal.entity.MappedClasses.Framework;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Supplier;
import org.apache.ibatis.builder.IncompleteElementException;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.springframework.beans.factory.BeanFactoryInitializer;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Adds the interceptor to every session factory bean, since an interceptor bean would reach only the one that Boot
 * builds, unless no annotated class can reach MyBatis. Checks the mappers' parameters at start-up.
 */
public final class SqlSessionFactoryPostProcessor
        implements BeanPostProcessor, BeanFactoryInitializer<ListableBeanFactory>, PriorityOrdered {

    private final Supplier<EntityIds> ids;
    private final SingletonSupplier<InsertInterceptor> interceptor;
    private final Supplier<MappedClasses> mapped;

    /** Whether some mapper has a parameter such as an {@code Object}, which could be any entity. */
    private volatile boolean takesAnything;

    public SqlSessionFactoryPostProcessor(Supplier<EntityIds> ids, Supplier<MappedClasses> mapped) {
        this.ids = ids;
        this.mapped = mapped;
        this.interceptor = SingletonSupplier.of(() -> new InsertInterceptor(ids.get()));
    }

    /** Runs before the application's beans are created, so a refusal leaves the store as it was. */
    @Override
    public void initialize(ListableBeanFactory beans) {
        for (String name : beans.getBeanNamesForType(MapperFactoryBean.class, true, false)) {
            Class<?> mapper = beans.getType(BeanFactoryUtils.transformedBeanName(name), false);
            if (mapper != null) {
                check(mapper);
            }
        }
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof SqlSessionFactory factory) {
            Configuration configuration = factory.getConfiguration();
            configuration.getMapperRegistry().getMappers().forEach(this::check);
            boolean needed = takesAnything
                    || hasStatementWithoutMapper(configuration)
                    || mapped.get().mayBeUsedBy(Framework.MYBATIS);
            if (needed && !configuration.getInterceptors().contains(interceptor.obtain())) {
                configuration.addInterceptor(interceptor.obtain());
                if (ClassUtils.isPresent(
                        "com.baomidou.mybatisplus.core.metadata.TableInfoHelper",
                        getClass().getClassLoader())) {
                    ids.get().columns().add(new MybatisPlusColumns(configuration, ids.get()));
                }
            }
        }
        return bean;
    }

    /** Such a statement is called by its name, with a parameter of any class. */
    private static boolean hasStatementWithoutMapper(Configuration configuration) {
        List<String> namespaces = configuration.getMapperRegistry().getMappers().stream()
                .map(mapper -> mapper.getName() + ".")
                .toList();
        try {
            return configuration.getMappedStatementNames().stream()
                    .anyMatch(name -> name.contains(".") && namespaces.stream().noneMatch(name::startsWith));
        } catch (IncompleteElementException awaitsAMapper) {
            return true;
        }
    }

    private void check(Class<?> mapper) {
        EntityFiller filler = interceptor.obtain().filler();
        MappedClasses classes = mapped.get();
        for (Method method : mapper.getMethods()) {
            for (int i = 0; i < method.getParameterCount(); i++) {
                ResolvableType type = ResolvableType.forMethodParameter(method, i, mapper);
                filler.check(type).forEach(annotated -> classes.add(Framework.MYBATIS, annotated));
                // MyBatis-Plus's own methods insert only the mapper's entity.
                if (!takesAnything
                        && !method.getDeclaringClass().getName().startsWith("com.baomidou.")
                        && filler.mayHoldEntities(type)) {
                    takesAnything = true;
                }
            }
        }
    }

    /** Registered early, since another post-processor may need a mapper, and so create the factory. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
