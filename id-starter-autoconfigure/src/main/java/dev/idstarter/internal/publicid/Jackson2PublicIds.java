package dev.idstarter.internal.publicid;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.ValueInstantiators;
import com.fasterxml.jackson.databind.deser.std.StdValueInstantiator;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.idstarter.PublicIds;
import dev.idstarter.web.PublicId;
import java.io.IOException;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ObjectUtils;

/** {@code @PublicId} in Jackson 2: the twin of {@link Jackson3PublicIds}, with which it shares no type. */
public final class Jackson2PublicIds extends SimpleModule {

    private static final long serialVersionUID = 1L;

    private static final String NO_MODULE = "This mapper can't handle @PublicId, since it lacks the module. Use Spring"
            + " Boot's ObjectMapper, or pass the Module bean idStarterJackson2Module to registerModule.";

    private final transient @Nullable PublicIds ids;

    public Jackson2PublicIds(@Nullable PublicIds ids) {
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
        public ValueInstantiator findValueInstantiator(
                DeserializationConfig config, BeanDescription bean, ValueInstantiator instantiator) {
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
        public @Nullable Object findSerializer(Annotated annotated) {
            KeyMapping mapping = mappingOf(annotated);
            return mapping == null ? null : new Serializer(mapping);
        }

        @Override
        public @Nullable Object findDeserializer(Annotated annotated) {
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

    private static final class Serializer extends JsonSerializer<Object> {
        private final KeyMapping mapping;

        Serializer(KeyMapping mapping) {
            this.mapping = mapping;
        }

        @Override
        public void serialize(Object value, JsonGenerator json, SerializerProvider context) throws IOException {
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
                Object value, JsonGenerator json, SerializerProvider context, TypeSerializer unused)
                throws IOException {
            serialize(value, json, context);
        }

        @Override
        public boolean isEmpty(SerializerProvider context, Object value) {
            return ObjectUtils.isEmpty(value);
        }
    }

    private static final class Deserializer extends JsonDeserializer<Object> {
        private final KeyMapping mapping;

        Deserializer(KeyMapping mapping) {
            this.mapping = mapping;
        }

        @Override
        public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return decode(context.readTree(json), context);
        }

        /** For a collection that has only a getter, or is merged into. */
        @Override
        @SuppressWarnings("unchecked") // KeyMapping has checked that both hold Longs.
        public @Nullable Object deserialize(JsonParser json, DeserializationContext context, Object existing)
                throws IOException {
            Object keys = deserialize(json, context);
            if (existing instanceof Collection<?> && keys instanceof Collection<?> more) {
                ((Collection<Object>) existing).addAll(more);
                return existing;
            }
            return keys;
        }

        @Override
        public @Nullable Object deserializeWithType(
                JsonParser json, DeserializationContext context, TypeDeserializer unused) throws IOException {
            return deserialize(json, context);
        }

        @Override
        public @Nullable Object getNullValue(DeserializationContext context) throws JsonMappingException {
            return decode(context.getNodeFactory().nullNode(), context);
        }

        private @Nullable Object decode(JsonNode node, DeserializationContext context) throws JsonMappingException {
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
            return node.isNull() ? null : node.isTextual() ? node.textValue() : node;
        }
    }

    public static final class RefusingSerializer extends JsonSerializer<Object> {
        @Override
        public void serialize(Object value, JsonGenerator json, SerializerProvider context) throws IOException {
            context.reportBadDefinition(value.getClass(), NO_MODULE);
        }

        @Override
        public void serializeWithType(
                Object value, JsonGenerator json, SerializerProvider context, TypeSerializer unused)
                throws IOException {
            serialize(value, json, context);
        }
    }

    public static final class RefusingDeserializer extends JsonDeserializer<Object> {
        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return context.reportBadDefinition(Long.class, NO_MODULE);
        }

        @Override
        public Object deserializeWithType(JsonParser json, DeserializationContext context, TypeDeserializer unused)
                throws IOException {
            return deserialize(json, context);
        }
    }
}
