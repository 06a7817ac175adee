package dev.idstarter.internal.publicid;

import dev.idstarter.internal.SetupException;
import dev.idstarter.web.PublicId;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Finds {@code @PublicId} in the places where Jackson or Spring would overlook it, and so let a raw key pass. */
final class AnnotatedMembers {

    private AnnotatedMembers() {}

    /** The annotation on the constructor parameter that has the name of this field, getter or setter. */
    static @Nullable PublicId onParameterFor(@Nullable Member accessor) {
        if (!(accessor instanceof Field || accessor instanceof Method)) {
            return null;
        }
        return annotatedParameters(accessor.getDeclaringClass()::getDeclaredConstructors)
                .filter(parameter -> parameter.getName().equals(propertyOf(accessor)))
                .map(parameter -> parameter.getAnnotation(PublicId.class))
                .findFirst()
                .orElse(null);
    }

    private static String propertyOf(Member accessor) {
        return StringUtils.uncapitalize(accessor.getName().replaceFirst("^[gs]et(?=\\p{Lu})", ""));
    }

    /** Whether the class has the annotation on a field, a method or a parameter, its own or inherited. */
    static boolean anyIn(Class<?> type) {
        return hierarchy(type)
                .flatMap(owner -> Stream.<Stream<? extends AnnotatedElement>>of(
                        declared(owner::getDeclaredFields),
                        declared(owner::getDeclaredMethods),
                        annotatedParameters(owner::getDeclaredMethods),
                        annotatedParameters(owner::getDeclaredConstructors)))
                .anyMatch(members -> members.anyMatch(member -> member.isAnnotationPresent(PublicId.class)));
    }

    static void refuseOnParametersOfSetters(Class<?> type) {
        hierarchy(type)
                .flatMap(owner -> annotatedParameters(owner::getDeclaredMethods))
                .map(Parameter::getDeclaringExecutable)
                .filter(method -> method.getName().startsWith("set") && method.getParameterCount() == 1)
                .findFirst()
                .ifPresent(setter -> {
                    throw new SetupException(
                            "@PublicId on the parameter of " + type.getName() + "." + setter.getName()
                                    + " has no effect.",
                            "Move it to the field or the getter.");
                });
    }

    private static Stream<Class<?>> hierarchy(Class<?> type) {
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .filter(owner -> !owner.getName().startsWith("java."));
    }

    /** Empty for a class that names an absent one, which Jackson can still write with a serializer of its own. */
    private static <T> Stream<T> declared(Supplier<T[]> members) {
        try {
            return Stream.of(members.get());
        } catch (NoClassDefFoundError e) {
            return Stream.empty();
        }
    }

    private static Stream<Parameter> annotatedParameters(Supplier<Executable[]> executables) {
        return declared(executables)
                .flatMap(executable -> Stream.of(executable.getParameters()))
                .filter(parameter -> parameter.isAnnotationPresent(PublicId.class));
    }
}
