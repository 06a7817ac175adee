package dev.idstarter.internal.publicid;

import dev.idstarter.PublicIds;
import dev.idstarter.internal.SetupException;
import dev.idstarter.web.PublicId;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;
import org.springframework.core.convert.support.ConfigurableConversionService;
import org.springframework.web.bind.support.ConfigurableWebBindingInitializer;
import org.springframework.web.bind.support.WebBindingInitializer;

/**
 * Decodes what a request binds to a {@code @PublicId}, and leaves all else to the application's conversion service.
 *
 * <p>A converter can't do this. Its failure becomes a {@code ConversionFailedException}, after which Spring tries the
 * property editor for {@code Long}, which takes a raw key. An {@link IllegalArgumentException} from the service itself
 * is final, and is status 400.
 */
public final class RequestConversions implements ConversionService {

    private final ConversionService others;
    private final PublicIds ids;

    private RequestConversions(ConversionService others, PublicIds ids) {
        this.others = others;
        this.ids = ids;
    }

    /** Puts this in front of the conversion service of a handler adapter of MVC or WebFlux. Adapters may share one. */
    public static void install(@Nullable WebBindingInitializer initializer, PublicIds ids) {
        if (initializer instanceof ConfigurableWebBindingInitializer binding) {
            if (binding.getConversionService() instanceof RequestConversions) {
                return;
            }
            if (binding.getConversionService() instanceof ConfigurableConversionService service) {
                service.addConverter(new Printer(ids));
                binding.setConversionService(new RequestConversions(service, ids));
                return;
            }
        }
        throw new SetupException(
                "@PublicId can't be applied to requests, since a RequestMappingHandlerAdapter has no"
                        + " ConfigurableWebBindingInitializer with a conversion service.",
                "Give it one, and call setConversionService on that with a FormattingConversionService.");
    }

    @Override
    public boolean canConvert(@Nullable Class<?> source, Class<?> target) {
        return others.canConvert(source, target);
    }

    @Override
    public boolean canConvert(@Nullable TypeDescriptor source, TypeDescriptor target) {
        return target.hasAnnotation(PublicId.class) || others.canConvert(source, target);
    }

    @Override
    public <T> @Nullable T convert(@Nullable Object value, Class<T> target) {
        return others.convert(value, target);
    }

    @Override
    public @Nullable Object convert(@Nullable Object value, @Nullable TypeDescriptor source, TypeDescriptor target) {
        PublicId annotation = target.getAnnotation(PublicId.class);
        if (annotation == null) {
            return others.convert(value, source, target);
        }
        KeyMapping mapping = KeyMapping.of(ids, annotation, target.getResolvableType(), "a request's value");
        List<?> given = valuesOf(value);
        if (mapping.isPlural()) {
            return mapping.decode(given);
        }
        return mapping.decode(given.isEmpty() ? null : given.size() == 1 ? given.get(0) : given);
    }

    /** As for any type, a request may repeat a parameter or join its values with commas, and empty text is no value. */
    private static List<?> valuesOf(@Nullable Object value) {
        if (value instanceof String text) {
            return text.isEmpty() ? List.of() : List.of(text.split(", ?", -1));
        }
        if (value instanceof Collection<?> many) {
            return Arrays.asList(many.toArray());
        }
        return value == null ? List.of() : Arrays.asList(value instanceof Object[] many ? many : new Object[] {value});
    }

    /** Prints the ID where Spring turns a key into text: in a form's field, and in a link to a controller. */
    private record Printer(PublicIds ids) implements ConditionalGenericConverter {

        @Override
        public Set<ConvertiblePair> getConvertibleTypes() {
            return Set.of(new ConvertiblePair(Long.class, String.class));
        }

        @Override
        public boolean matches(TypeDescriptor source, TypeDescriptor target) {
            return source.hasAnnotation(PublicId.class);
        }

        @Override
        public @Nullable Object convert(@Nullable Object key, TypeDescriptor source, TypeDescriptor target) {
            String kind =
                    Objects.requireNonNull(source.getAnnotation(PublicId.class)).value();
            return key == null ? null : ids.encode(kind, (Long) key);
        }
    }
}
