package dev.idstarter.internal.springdata;

import dev.idstarter.internal.entity.MappedClasses;
import dev.idstarter.internal.entity.MappedClasses.Framework;
import dev.idstarter.internal.entity.SequenceMember;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.AbstractAdvisingBeanPostProcessor;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.data.mapping.context.MappingContext;

/**
 * Puts an interceptor before those methods of a template bean that write an entity, since only their names tell an insert
 * from an update. An application's subclass of the template is left alone: it may be final, or have final methods.
 * So is a template that no annotated class is known to reach.
 */
public final class TemplatePostProcessor extends AbstractAdvisingBeanPostProcessor {

    private static final long serialVersionUID = 1L;

    private final Set<String> proxiedEarly = ConcurrentHashMap.newKeySet();

    private final transient Predicate<Object> needed;

    <T> TemplatePostProcessor(
            Class<T> template,
            Function<T, MappingContext<?, ?>> mapping,
            Framework framework,
            Supplier<MappedClasses> mapped,
            MethodInterceptor interceptor) {
        needed = bean -> mapping.apply(template.cast(bean)).getPersistentEntities().stream()
                        .anyMatch(entity -> !SequenceMember.in(entity.getType()).isEmpty())
                || mapped.get().mayBeUsedBy(framework);
        StaticMethodMatcherPointcutAdvisor writes = new StaticMethodMatcherPointcutAdvisor(interceptor) {
            @Override
            public boolean matches(Method method, Class<?> target) {
                return TemplateWrite.of(method) != null;
            }
        };
        writes.setClassFilter(template::equals);
        advisor = writes;
        setProxyTargetClass(true);
    }

    @Override
    protected boolean isEligible(Object bean, String name) {
        return super.isEligible(bean, name) && needed.test(bean);
    }

    /**
     * Proxies an early reference too: with circular references, a callback may get the template while that is still
     * being created.
     */
    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        if (!isEligible(bean, name)) {
            return bean;
        }
        proxiedEarly.add(name);
        return super.postProcessAfterInitialization(bean, name);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return proxiedEarly.remove(name) ? bean : super.postProcessAfterInitialization(bean, name);
    }
}
