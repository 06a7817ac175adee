package dev.idstarter.internal.publicid;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.PublicIds;
import dev.idstarter.internal.SetupException;
import dev.idstarter.web.PublicId;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.CollectionFactory;
import org.springframework.core.ResolvableType;
import org.springframework.util.ObjectUtils;

/**
 * Maps the value of one annotated property or parameter to its public form and back. The public form is null, an ID,
 * or a list of those.
 */
final class KeyMapping {

    private final PublicIds ids;
    private final String kind;
    private final ResolvableType type;

    private KeyMapping(PublicIds ids, String kind, ResolvableType type) {
        this.ids = ids;
        this.kind = kind;
        this.type = type;
    }

    /** Refuses a bad kind, a type without keys, and a missing secret. The place is the annotated member, for messages. */
    static KeyMapping of(@Nullable PublicIds ids, PublicId annotation, ResolvableType type, String place) {
        if (!ScrambledPublicIds.isKind(annotation.value())) {
            throw new SetupException(
                    "@PublicId on " + place + " has the kind " + quote(annotation.value()) + ".",
                    "Use 1 to 16 letters from a to z, such as cus. The underscore is added for you.");
        }
        if (!holdsKeys(type)) {
            throw new SetupException(
                    "@PublicId on " + place + " is on the type " + type + ", which holds no key.",
                    "Use long or Long, or a collection, array or Optional of them.");
        }
        if (ids == null) {
            throw PublicIdSecret.missing("@PublicId on " + place);
        }
        return new KeyMapping(ids, annotation.value(), type);
    }

    private static boolean holdsKeys(ResolvableType type) {
        ResolvableType value = withoutOptional(type);
        Class<?> key = (isPlural(value) ? elementOf(value) : value).toClass();
        return key == long.class || key == Long.class;
    }

    private static ResolvableType withoutOptional(ResolvableType type) {
        return type.toClass() == Optional.class ? type.getGeneric() : type;
    }

    private static boolean isPlural(ResolvableType type) {
        return type.isArray() || Collection.class.isAssignableFrom(type.toClass());
    }

    private static ResolvableType elementOf(ResolvableType type) {
        return type.isArray() ? type.getComponentType() : type.asCollection().getGeneric();
    }

    boolean isPlural() {
        return isPlural(withoutOptional(type));
    }

    @Nullable
    Object encode(@Nullable Object value) {
        Object keys = ObjectUtils.unwrapOptional(value);
        if (keys == null) {
            return null;
        }
        if (keys instanceof Long key) {
            return ids.encode(kind, key);
        }
        List<@Nullable Object> encoded = new ArrayList<>();
        (keys instanceof Collection<?> many ? many : Arrays.asList(ObjectUtils.toObjectArray(keys)))
                .forEach(key -> encoded.add(encode(key)));
        return encoded;
    }

    /** Throws {@link IllegalArgumentException} for anything but public IDs in the declared shape. */
    @Nullable
    Object decode(@Nullable Object given) {
        return decode(given, type);
    }

    private @Nullable Object decode(@Nullable Object given, ResolvableType as) {
        if (as.toClass() == Optional.class) {
            return Optional.ofNullable(decode(given, as.getGeneric()));
        }
        if (given == null && !as.toClass().isPrimitive()) {
            return null;
        }
        if (isPlural(as)) {
            if (given instanceof List<?> many) {
                return as.isArray() ? decodeArray(many, as) : decodeCollection(many, as);
            }
            throw new IllegalArgumentException("Send a list of public IDs of kind " + quote(kind) + ".");
        }
        if (given instanceof String id) {
            return ids.decode(kind, id);
        }
        throw new IllegalArgumentException(
                "Send a public ID of kind " + quote(kind) + ", which is text that begins with " + kind + "_.");
    }

    private Object decodeArray(List<?> given, ResolvableType as) {
        Object keys = Array.newInstance(elementOf(as).toClass(), given.size());
        for (int i = 0; i < given.size(); i++) {
            Array.set(keys, i, decode(given.get(i), elementOf(as)));
        }
        return keys;
    }

    private Collection<@Nullable Object> decodeCollection(List<?> given, ResolvableType as) {
        Collection<@Nullable Object> keys = as.toClass().isAssignableFrom(ArrayList.class)
                ? new ArrayList<>()
                : CollectionFactory.createCollection(as.toClass(), given.size());
        ResolvableType element = elementOf(as);
        given.forEach(id -> keys.add(decode(id, element)));
        return keys;
    }
}
