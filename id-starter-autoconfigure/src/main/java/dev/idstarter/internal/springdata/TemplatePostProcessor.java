package dev.idstarter.internal.springdata;

import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.AbstractAdvisingBeanPostProcessor;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;

/**
 * Puts an interceptor before those methods of a template bean that write an entity, since only their names tell an insert
 * from an update. An application's subclass of the template is left alone: it may be final, or have final methods.
 */
public final class TemplatePostProcessor extends AbstractAdvisingBeanPostProcessor {

    private static final long serialVersionUID = 1L;

    private final Set<String> proxiedEarly = ConcurrentHashMap.newKeySet();

    TemplatePostProcessor(Class<?> template, MethodInterceptor interceptor) {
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
