package dev.idstarter.internal.testing;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdSeries;
import dev.idstarter.internal.config.TagNames;
import dev.idstarter.internal.engine.tag.Issuer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.ReflectionUtils;

/** Lets each tag's bean, and each view of a series that the application keeps, follow the tag through its resets. */
record TagBeanProxies(ResettableTags tags) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof Issuer issuer && name.equals(TagNames.beanName(issuer.tag()))
                ? proxy(
                        bean instanceof IdSeries ? IdSeries.class : IdGenerator.class,
                        () -> tags.generator(issuer.tag()))
                : bean;
    }

    @SuppressWarnings("ReferenceEquality") // a bean is equal to itself alone
    private Object proxy(Class<?> type, Supplier<Object> target) {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString", "tag" -> ReflectionUtils.invokeMethod(method, target.get());
            default -> call(target, method, arguments);
        };
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    private @Nullable Object call(Supplier<Object> target, Method method, Object[] arguments) {
        if (method.getReturnType() != IdSeries.class) {
            tags.requireOpen();
            return ReflectionUtils.invokeMethod(method, target.get(), arguments);
        }
        Supplier<Object> view =
                () -> Objects.requireNonNull(ReflectionUtils.invokeMethod(method, target.get(), arguments));
        // A bad scope or date is refused now, as without the proxy.
        Object unused = view.get();
        return proxy(IdSeries.class, view);
    }
}
