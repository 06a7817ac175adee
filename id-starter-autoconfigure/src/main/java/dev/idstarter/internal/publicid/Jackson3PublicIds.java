package dev.idstarter.internal.publicid;

import dev.idstarter.PublicIds;
import dev.idstarter.web.PublicId;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ObjectUtils;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.module.SimpleModule;

/**
 * {@code @PublicId} in Jackson 3. {@link RefusedWithoutModule} names a serializer and a deserializer that refuse, and
 * this module overrules them. So each mapper has its own context's secret or fails, and none falls back on the key.
 */
public final class Jackson3PublicIds extends SimpleModule {

    private static final long serialVersionUID = 1L;

    private static final String NO_MODULE = "This mapper can't handle @PublicId, since it lacks the module. Use Spring"
            + " Boot's JsonMapper, or pass the JacksonModule bean idStarterJacksonModule to addModule.";

    private final transient @Nullable PublicIds ids;

    public Jackson3PublicIds(@Nullable PublicIds ids) {
        super("id-starter");
        this.ids = ids;
    }

    @Override
    public void setupModule(SetupContext context) {
        context.insertAnnotationIntrospector(new Introspector());
        context.addValueInstantiators(new NoBareNumbers());
    }

    /** Jackson passes a bare number to a constructor that takes one {@code long}, without asking any deserializer. */
    private static final class NoBareNumbers extends ValueInstantiators.Base {
        @Override
        public ValueInstantiator modifyValueInstantiator(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator instantiator) {
            if (instantiator instanceof StdValueInstantiator creators
                    && creators.canCreateFromLong()
                    && AnnotatedMembers.anyIn(bean.getBeanClass())) {
                creators.configureFromLongCreator(null);
            }
            return instantiator;
        }
    }

    private final class Introspector extends NopAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        @Override
        public @Nullable Object findSerializer(MapperConfig<?> config, Annotated annotated) {
            KeyMapping mapping = mappingOf(annotated);
            return mapping == null ? null : new Serializer(mapping);
        }

        @Override
        public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated annotated) {
            KeyMapping mapping = mappingOf(annotated);
            return mapping == null ? null : new Deserializer(mapping);
        }

        private @Nullable KeyMapping mappingOf(Annotated annotated) {
            if (!(annotated instanceof AnnotatedMember member)) {
                AnnotatedMembers.refuseOnParametersOfSetters(annotated.getRawType());
                return null;
            }
            PublicId annotation = member.hasAnnotation(PublicId.class)
                    ? member.getAnnotation(PublicId.class)
                    : AnnotatedMembers.onParameterFor(member.getMember());
            if (annotation == null) {
                return null;
            }
            JavaType type = member instanceof AnnotatedMethod setter && setter.getParameterCount() == 1
                    ? setter.getParameterType(0)
                    : member.getType();
            return KeyMapping.of(ids, annotation, resolvable(type), member.getFullName());
        }

        private static ResolvableType resolvable(JavaType type) {
            return type.hasGenericTypes() && !type.isArrayType()
                    ? ResolvableType.forClassWithGenerics(
                            type.getRawClass(),
                            type.getBindings().getTypeParameters().stream()
                                    .map(Introspector::resolvable)
                                    .toArray(ResolvableType[]::new))
                    : ResolvableType.forClass(type.getRawClass());
        }
    }

    private static final class Serializer extends ValueSerializer<Object> {
        private final KeyMapping mapping;

        Serializer(KeyMapping mapping) {
            this.mapping = mapping;
        }

        @Override
        public void serialize(Object value, JsonGenerator json, SerializationContext context) {
            Object encoded = mapping.encode(value);
            if (encoded == null) {
                json.writeNull();
            } else {
                context.findValueSerializer(encoded.getClass()).serialize(encoded, json, context);
            }
        }

        /** The declared type says all that is needed to read the value back. */
        @Override
        public void serializeWithType(
                Object value, JsonGenerator json, SerializationContext context, TypeSerializer unused) {
            serialize(value, json, context);
        }

        @Override
        public boolean isEmpty(SerializationContext context, Object value) {
            return ObjectUtils.isEmpty(value);
        }
    }

    private static final class Deserializer extends ValueDeserializer<Object> {
        private final KeyMapping mapping;

        Deserializer(KeyMapping mapping) {
            this.mapping = mapping;
        }

        @Override
        public @Nullable Object deserialize(JsonParser json, DeserializationContext context) {
            return decode(context.readTree(json), context);
        }

        /** For a collection that has only a getter, or is merged into. */
        @Override
        @SuppressWarnings("unchecked") // KeyMapping has checked that both hold Longs.
        public @Nullable Object deserialize(JsonParser json, DeserializationContext context, Object existing) {
            Object keys = deserialize(json, context);
            if (existing instanceof Collection<?> && keys instanceof Collection<?> more) {
                ((Collection<Object>) existing).addAll(more);
                return existing;
            }
            return keys;
        }

        @Override
        public @Nullable Object deserializeWithType(
                JsonParser json, DeserializationContext context, TypeDeserializer unused) {
            return deserialize(json, context);
        }

        @Override
        public @Nullable Object getNullValue(DeserializationContext context) {
            return decode(context.getNodeFactory().nullNode(), context);
        }

        private @Nullable Object decode(JsonNode node, DeserializationContext context) {
            try {
                return mapping.decode(plain(node));
            } catch (IllegalArgumentException e) {
                return context.reportInputMismatch(this, "%s", e.getMessage());
            }
        }

        /** Any other node stays a node, which the mapping refuses. */
        private static @Nullable Object plain(JsonNode node) {
            if (node.isArray()) {
                return node.valueStream().map(Deserializer::plain).toList();
            }
            return node.isNull() ? null : node.isString() ? node.stringValue() : node;
        }
    }

    public static final class RefusingSerializer extends ValueSerializer<Object> {
        @Override
        public void serialize(Object value, JsonGenerator json, SerializationContext context) {
            context.reportBadDefinition(value.getClass(), NO_MODULE);
        }

        @Override
        public void serializeWithType(
                Object value, JsonGenerator json, SerializationContext context, TypeSerializer unused) {
            serialize(value, json, context);
        }
    }

    public static final class RefusingDeserializer extends ValueDeserializer<Object> {
        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            return context.reportBadDefinition(Long.class, NO_MODULE);
        }

        @Override
        public Object deserializeWithType(JsonParser json, DeserializationContext context, TypeDeserializer unused) {
            return deserialize(json, context);
        }
    }
}
