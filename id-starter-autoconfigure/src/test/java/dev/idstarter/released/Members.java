package dev.idstarter.released;

import static java.util.stream.Collectors.joining;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.springframework.util.ReflectionUtils;

/** What an application's code can do with one type, as one line for each thing. */
final class Members {

    /** Begins the line of a method that every implementation, or every use of an annotation, has to supply. */
    static final String REQUIRED = "required ";

    private final Class<?> type;
    private final Set<String> lines = new TreeSet<>();

    private Members(Class<?> type) {
        this.type = type;
    }

    static Set<String> of(Class<?> type) {
        Members members = new Members(type);
        if (visible(type.getModifiers())) {
            members.addType();
            members.addMembers();
        }
        return members.lines;
    }

    private void addType() {
        add("type ", type.isAnnotation() ? "annotation" : type.isInterface() ? "interface" : "class");
        if (!Modifier.isFinal(type.getModifiers()) && !type.isSealed()) {
            add("type ", "can be extended");
        }
        addSupertypesOf(type);
        if (type.isAnnotationPresent(Target.class)) {
            Arrays.stream(type.getAnnotation(Target.class).value()).forEach(place -> add("type ", "goes on " + place));
        }
        if (type.isAnnotationPresent(Retention.class)) {
            add("type ", "is kept until " + type.getAnnotation(Retention.class).value());
        }
    }

    private void addSupertypesOf(Class<?> subtype) {
        Stream.concat(Stream.ofNullable(subtype.getSuperclass()), Stream.of(subtype.getInterfaces()))
                .filter(parent -> parent != Object.class)
                .forEach(parent -> {
                    if (visible(parent.getModifiers())) {
                        add("type ", "is a " + parent.getName());
                    }
                    addSupertypesOf(parent);
                });
    }

    /** Inherited members count, so that one may move to a supertype. */
    private void addMembers() {
        Stream.of(type.getDeclaredConstructors()).forEach(constructor -> addCallable(constructor, "new"));
        Stream.concat(Stream.of(type.getMethods()), Stream.of(ReflectionUtils.getUniqueDeclaredMethods(type)))
                .filter(method -> !method.isSynthetic() && !ReflectionUtils.isObjectMethod(method))
                .filter(method -> isRequired(method) || !isTheJdks(method.getDeclaringClass()))
                .forEach(this::addMethod);
        ReflectionUtils.doWithFields(type, this::addField, field -> !isTheJdks(field.getDeclaringClass()));
    }

    private void addMethod(Method method) {
        String name = method.getGenericReturnType().getTypeName() + " " + method.getName();
        addCallable(method, name);
        if (isRequired(method)) {
            add(REQUIRED, name + parameters(method));
        }
    }

    private void addCallable(Executable callable, String name) {
        String thrown = Stream.of(callable.getExceptionTypes())
                .filter(exception -> !RuntimeException.class.isAssignableFrom(exception))
                .map(exception -> " throws " + exception.getName())
                .collect(joining());
        addMember(callable.getModifiers(), name + parameters(callable) + thrown);
    }

    private void addField(Field field) {
        addMember(field.getModifiers(), field.getGenericType().getTypeName() + " " + field.getName());
    }

    private void addMember(int modifiers, String signature) {
        if (visible(modifiers)) {
            int promised = Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL;
            add("member ", Modifier.toString(modifiers & promised) + " " + signature);
        }
    }

    private void add(String kind, String text) {
        lines.add(kind + type.getName() + ": " + text);
    }

    private static boolean isRequired(Method method) {
        return Modifier.isAbstract(method.getModifiers()) && method.getDefaultValue() == null;
    }

    private static boolean isTheJdks(Class<?> type) {
        return type.getName().startsWith("java.");
    }

    private static boolean visible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static String parameters(Executable callable) {
        return Stream.of(callable.getGenericParameterTypes())
                .map(Type::getTypeName)
                .collect(joining(", ", "(", ")"));
    }
}
