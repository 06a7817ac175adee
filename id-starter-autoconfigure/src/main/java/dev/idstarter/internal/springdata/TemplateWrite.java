package dev.idstarter.internal.springdata;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Objects;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** What a method of the R2DBC or MongoDB templates does with the entity that it is given. */
enum TemplateWrite {
    INSERT(0),
    UPDATE(0),
    UPSERT(0),
    REPLACE(1);

    private final int position;

    TemplateWrite(int position) {
        this.position = position;
    }

    /** Null for any other method, such as one that begins a fluent call or takes a query and an update. */
    static @Nullable TemplateWrite of(Method method) {
        TemplateWrite write = switch (method.getName()) {
            case "insert", "insertAll" -> INSERT;
            case "update" -> UPDATE;
            case "upsert" -> UPSERT;
            case "replace", "findAndReplace" -> REPLACE;
            default -> null;
        };
        if (write == null
                || !Modifier.isPublic(method.getModifiers())
                || method.getParameterCount() <= write.position) {
            return null;
        }
        Class<?> parameter = method.getParameterTypes()[write.position];
        boolean takesEntities = write == INSERT ? parameter != Class.class : parameter == Object.class;
        return takesEntities ? write : null;
    }

    static TemplateWrite of(MethodInvocation call) {
        return Objects.requireNonNull(of(call.getMethod()));
    }

    /** The entity. For an insert it may also be a collection, or a {@code Mono} of either. */
    @Nullable
    Object argument(MethodInvocation call) {
        return call.getArguments()[position];
    }

    static String nameOf(MethodInvocation call) {
        return Objects.requireNonNull(call.getThis()).getClass().getSimpleName() + "."
                + call.getMethod().getName();
    }
}
