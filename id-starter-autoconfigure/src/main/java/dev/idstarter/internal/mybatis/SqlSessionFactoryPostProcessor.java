package dev.idstarter.internal.mybatis;

import dev.idstarter.internal.entity.EntityIds;
import java.util.function.Supplier;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.springframework.beans.factory.BeanFactoryInitializer;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Adds the interceptor to every session factory bean, since an interceptor bean would reach only the one that Boot
 * builds, and checks the mappers' parameters at start-up.
 */
public final class SqlSessionFactoryPostProcessor
        implements BeanPostProcessor, BeanFactoryInitializer<ListableBeanFactory>, PriorityOrdered {

    private final Supplier<EntityIds> ids;
    private final SingletonSupplier<InsertInterceptor> interceptor;

    public SqlSessionFactoryPostProcessor(Supplier<EntityIds> ids) {
        this.ids = ids;
        this.interceptor = SingletonSupplier.of(() -> new InsertInterceptor(ids.get()));
    }

    /** Runs before the application's beans are created, so a refusal leaves the store as it was. */
    @Override
    public void initialize(ListableBeanFactory beans) {
        for (String name : beans.getBeanNamesForType(MapperFactoryBean.class, true, false)) {
            Class<?> mapper = beans.getType(BeanFactoryUtils.transformedBeanName(name), false);
            if (mapper != null) {
                interceptor.obtain().check(mapper);
            }
        }
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof SqlSessionFactory factory) {
            Configuration configuration = factory.getConfiguration();
            configuration.getMapperRegistry().getMappers().forEach(interceptor.obtain()::check);
            if (!configuration.getInterceptors().contains(interceptor.obtain())) {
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

    /** Registered early, since another post-processor may need a mapper, and so create the factory. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
