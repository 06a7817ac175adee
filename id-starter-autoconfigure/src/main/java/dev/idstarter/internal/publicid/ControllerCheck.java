package dev.idstarter.internal.publicid;

import dev.idstarter.PublicIds;
import dev.idstarter.internal.SetupException;
import dev.idstarter.web.PublicId;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.stereotype.Controller;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.service.annotation.HttpExchange;

/**
 * Checks at start-up each {@code @PublicId} in the controllers and in the types that they take and return. It refuses
 * one that has no secret, a bad kind or type, or a place in which nothing would convert the key.
 */
public final class ControllerCheck {

    private static final List<Class<? extends Annotation>> HANDLERS = List.of(
            RequestMapping.class, HttpExchange.class, ModelAttribute.class, InitBinder.class, ExceptionHandler.class);
    private static final Pattern LIBRARY =
            Pattern.compile("(javax?|jakarta|kotlinx?|reactor|org\\.springframework)\\..*");
    private static final String USE_A_RECORD = "Put the key into a record, and annotate the record's component.";

    private final @Nullable PublicIds ids;
    private final Set<Class<?>> seen = new HashSet<>();
    private final Queue<Class<?>> unread = new ArrayDeque<>();

    private ControllerCheck(@Nullable PublicIds ids) {
        this.ids = ids;
    }

    public static void run(ListableBeanFactory beans, @Nullable PublicIds ids) {
        ControllerCheck check = new ControllerCheck(ids);
        Stream.of(Controller.class, ControllerAdvice.class)
                .flatMap(stereotype -> Stream.of(beans.getBeanNamesForAnnotation(stereotype)))
                .map(beans::getType)
                .forEach(type -> {
                    if (type != null) {
                        check.controller(ClassUtils.getUserClass(type));
                    }
                });
        while (!check.unread.isEmpty()) {
            Class<?> owner = check.unread.remove();
            try {
                check.members(owner);
            } catch (LinkageError | TypeNotPresentException e) {
                LogFactory.getLog(ControllerCheck.class).debug("Can't look for @PublicId in " + owner.getName(), e);
            }
        }
    }

    private void controller(Class<?> type) {
        for (Method method : ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)) {
            AnnotatedMethod merged = new AnnotatedMethod(method);
            String place = type.getName() + "." + method.getName();
            boolean handler = HANDLERS.stream().anyMatch(merged::hasMethodAnnotation);
            if (merged.hasMethodAnnotation(PublicId.class)) {
                throw new SetupException("@PublicId on " + place + " can't convert a whole response.", USE_A_RECORD);
            }
            for (MethodParameter parameter : merged.getMethodParameters()) {
                PublicId annotation = parameter.getParameterAnnotation(PublicId.class);
                ResolvableType declared = ResolvableType.forMethodParameter(parameter.withContainingClass(type));
                if (annotation != null) {
                    requireConverted(parameter, handler, "a parameter of " + place);
                    KeyMapping.of(ids, annotation, declared, "a parameter of " + place);
                } else if (handler) {
                    visit(declared);
                }
            }
            if (handler) {
                visit(ResolvableType.forMethodReturnType(method, type));
            }
        }
    }

    private static void requireConverted(MethodParameter parameter, boolean handler, String place) {
        if (!handler) {
            throw new SetupException(
                    "@PublicId on " + place + " has no effect, since that method handles no request of MVC or WebFlux.",
                    "Take a String, and call PublicIds.decode.");
        }
        if (parameter.hasParameterAnnotation(RequestBody.class)
                || parameter.hasParameterAnnotation(RequestPart.class)) {
            throw new SetupException("@PublicId on " + place + " can't convert a whole body or part.", USE_A_RECORD);
        }
    }

    private void visit(ResolvableType type) {
        visit(type, new HashSet<>());
    }

    /** @param visited ends the walk through one type's arguments, since a bound such as {@code T extends Comparable<T>} has no end */
    private void visit(ResolvableType type, Set<Type> visited) {
        if (!visited.add(type.getType())) {
            return;
        }
        if (type.isArray()) {
            visit(type.getComponentType(), visited);
            return;
        }
        Stream.of(type.getGenerics()).forEach(generic -> visit(generic, visited));
        Class<?> owner = type.toClass();
        if (!owner.isPrimitive() && !LIBRARY.matcher(owner.getName()).matches() && seen.add(owner)) {
            unread.add(owner);
        }
    }

    private void members(Class<?> owner) {
        AnnotatedMembers.refuseOnParametersOfSetters(owner);
        ResolvableType type = ResolvableType.forClass(owner);
        visit(type.getSuperType());
        Stream.of(type.getInterfaces()).forEach(this::visit);
        for (Field field : owner.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                member(field.getAnnotation(PublicId.class), ResolvableType.forField(field), owner, field.getName());
            }
        }
        for (Method method : owner.getDeclaredMethods()) {
            PublicId annotation = method.getAnnotation(PublicId.class);
            if (!method.isBridge() && (annotation != null || method.getName().startsWith("get"))) {
                int parameterOrResult = method.getParameterCount() == 1 ? 0 : -1;
                member(
                        annotation,
                        ResolvableType.forMethodParameter(method, parameterOrResult),
                        owner,
                        method.getName());
            }
        }
        for (Constructor<?> constructor : owner.getDeclaredConstructors()) {
            for (int i = 0; i < constructor.getParameterCount(); i++) {
                PublicId annotation = constructor.getParameters()[i].getAnnotation(PublicId.class);
                if (annotation != null) {
                    member(annotation, ResolvableType.forConstructorParameter(constructor, i), owner, "<init>");
                }
            }
        }
    }

    private void member(@Nullable PublicId annotation, ResolvableType type, Class<?> owner, String name) {
        if (annotation == null) {
            visit(type);
        } else {
            // A subclass settles a type variable, and only the use can check that.
            ResolvableType known = type.hasUnresolvableGenerics() || type.getType() instanceof TypeVariable<?>
                    ? ResolvableType.forClass(Long.class)
                    : type;
            KeyMapping.of(ids, annotation, known, owner.getName() + "." + name);
        }
    }
}
