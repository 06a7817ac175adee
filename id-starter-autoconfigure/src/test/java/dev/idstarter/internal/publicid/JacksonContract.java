package dev.idstarter.internal.publicid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonMerge;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.idstarter.PublicIds;
import dev.idstarter.web.PublicId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code @PublicId} does in both versions of Jackson. */
abstract class JacksonContract {

    private static final PublicIds IDS = new ScrambledPublicIds(ScrambledPublicIdsTest.SECRET);
    private static final String ID = "\"cus_apafxfpk70mwdp\"";
    private static final String ONE = "{\"id\":" + ID + "}";
    private static final String MANY = "{\"id\":[" + ID + "]}";

    interface Mapper {
        String write(Object value) throws Exception;

        <T> T read(String json, Class<T> type) throws Exception;
    }

    abstract Mapper withModule(PublicIds ids);

    abstract Mapper withoutModule();

    /** The exception that Spring answers with status 400. */
    abstract Class<? extends Exception> badInput();

    record Primitive(@PublicId("cus") long id) {}

    record Boxed(@PublicId("cus") Long id) {}

    record Maybe(@PublicId("cus") Optional<Long> id) {}

    record Renamed(@PublicId("cus") @JsonProperty("id") Long key) {}

    record Formatted(
            @PublicId("cus") @JsonFormat(shape = JsonFormat.Shape.NUMBER)
            Long id) {}

    record Typed(
            @PublicId("cus") @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
            Long id) {}

    record OwnConstructor(@PublicId("cus") long id) {
        OwnConstructor(long id) {
            this.id = id;
        }
    }

    record Wrapper(@JsonValue @PublicId("cus") long value) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Wrapper {}
    }

    record InList(@PublicId("cus") List<Long> id) {}

    record InSet(@PublicId("cus") Set<Long> id) {}

    record InSortedSet(@PublicId("cus") SortedSet<Long> id) {}

    record InCollection(@PublicId("cus") Collection<? extends Long> id) {}

    record InOptionalList(@PublicId("cus") Optional<List<Long>> id) {}

    static class InArray {
        @PublicId("cus")
        public long[] id;
    }

    static class InBoxedArray {
        @PublicId("cus")
        public Long[] id;
    }

    static class Plain {
        Long id;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    static class OnField {
        @PublicId("cus")
        private Long id;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    static class OnGetter extends Plain {
        @Override
        @PublicId("cus")
        public Long getId() {
            return id;
        }
    }

    static class OnSetter extends Plain {
        @Override
        @PublicId("cus")
        public void setId(Long id) {
            this.id = id;
        }
    }

    static class OnSettersParameter extends Plain {
        @Override
        public void setId(@PublicId("cus") Long id) {
            this.id = id;
        }
    }

    static class OnCreator {
        public final long id;

        @JsonCreator
        OnCreator(@JsonProperty("id") @PublicId("cus") long id) {
            this.id = id;
        }
    }

    static class OnUnusedConstructor {
        public Long id;

        OnUnusedConstructor() {}

        OnUnusedConstructor(@PublicId("cus") Long id, boolean unused) {
            this.id = id;
        }
    }

    static class Generic<T> {
        @PublicId("cus")
        public T id;
    }

    static class Specific extends Generic<Long> {}

    static class Unwrapping {
        @JsonUnwrapped
        public OnField inner;
    }

    static class Merged {
        @PublicId("cus")
        @JsonMerge
        public List<Long> id = new ArrayList<>();
    }

    private static <T> T with(T bean, Consumer<T> change) {
        change.accept(bean);
        return bean;
    }

    /** Each holds the key 41. */
    static Stream<Object> withOneKey() {
        return Stream.of(
                new Primitive(41),
                new Boxed(41L),
                new Maybe(Optional.of(41L)),
                new Renamed(41L),
                new Formatted(41L),
                new Typed(41L),
                new OwnConstructor(41),
                new OnCreator(41),
                with(new OnField(), bean -> bean.setId(41L)),
                with(new OnGetter(), bean -> bean.setId(41L)),
                with(new OnSetter(), bean -> bean.setId(41L)),
                with(new Specific(), bean -> bean.id = 41L),
                with(new Unwrapping(), bean -> bean.inner = with(new OnField(), inner -> inner.setId(41L))));
    }

    static Stream<Object> thatJacksonOverlooks() {
        return Stream.of(new OnUnusedConstructor(41L, true));
    }

    static Stream<Object> withManyKeys() {
        return Stream.of(
                new InList(List.of(41L)),
                new InSet(Set.of(41L)),
                new InSortedSet(new TreeSet<>(Set.of(41L))),
                new InCollection(List.of(41L)),
                new InOptionalList(Optional.of(List.of(41L))),
                with(new InArray(), bean -> bean.id = new long[] {41}),
                with(new InBoxedArray(), bean -> bean.id = new Long[] {41L}),
                with(new Merged(), bean -> bean.id.add(41L)));
    }

    private void assertRoundTrip(Object value, String json) throws Exception {
        Mapper mapper = withModule(IDS);
        assertThat(mapper.write(value)).isEqualTo(json);
        assertThat(mapper.read(json, value.getClass()))
                .usingRecursiveComparison()
                .isEqualTo(value);
    }

    private void assertRefused(Class<?> type, String... values) {
        Mapper mapper = withModule(IDS);
        for (String value : values) {
            assertThatThrownBy(() -> mapper.read("{\"id\":" + value + "}", type), value)
                    .isInstanceOf(badInput())
                    .hasMessageContaining("of kind 'cus'");
        }
    }

    @ParameterizedTest
    @MethodSource({"withOneKey", "thatJacksonOverlooks"})
    void aKeyGoesOutAndComesBackOnlyAsItsId(Object value) throws Exception {
        assertRoundTrip(value, ONE);
        assertRefused(
                value.getClass(),
                "41",
                "\"41\"",
                "41.0",
                "true",
                "\"\"",
                "{}",
                "[41]",
                "[" + ID + "]",
                "\"cus_apafxfpk71mwdp\"",
                "\"ord_d7rh74dhkwcy7v\"");
    }

    @ParameterizedTest
    @MethodSource("withManyKeys")
    void keysGoOutAndComeBackOnlyAsTheirIds(Object value) throws Exception {
        assertRoundTrip(value, MANY);
        assertRefused(value.getClass(), "[41]", "[\"41\"]", "[" + ID + ",41]", "[[41]]", "41", ID);
    }

    @Test
    void aNullStaysNull() throws Exception {
        assertRoundTrip(new Boxed(null), "{\"id\":null}");
        assertRoundTrip(new InList(null), "{\"id\":null}");
        assertRoundTrip(new Maybe(Optional.empty()), "{\"id\":null}");
        assertRoundTrip(new InList(Arrays.asList(null, 41L)), "{\"id\":[null," + ID + "]}");
        assertThat(withModule(IDS).read("{}", Boxed.class).id()).isNull();
        assertThat(withModule(IDS).read("{}", Maybe.class).id()).isEmpty();
    }

    @Test
    void aNullNeverBecomesTheKeyZero() {
        assertRefused(Primitive.class, "null");
        assertRefused(InArray.class, "[null]");
        assertThatThrownBy(() -> withModule(IDS).read("{}", Primitive.class)).isInstanceOf(badInput());
    }

    /** Jackson takes a public constructor of one {@code long} as a way to build the object from a bare number. */
    public static class WithConvenientConstructor extends OnField {
        public WithConvenientConstructor() {}

        public WithConvenientConstructor(long key) {
            setId(key);
        }
    }

    @Test
    void noConstructorIsGivenABareNumber() throws Exception {
        Mapper mapper = withModule(IDS);

        assertRoundTrip(new WithConvenientConstructor(41), ONE);
        assertThat(mapper.write(new Wrapper(41))).isEqualTo(ID);
        assertThatThrownBy(() -> withoutModule().write(new Wrapper(41))).hasMessageContaining("bean idStarterJackson");
        for (String raw : List.of("41", "\"41\"", "9000000000")) {
            assertThatThrownBy(() -> mapper.read(raw, Wrapper.class)).hasMessageContaining("Cannot construct");
            assertThatThrownBy(() -> mapper.read(raw, WithConvenientConstructor.class))
                    .isInstanceOf(badInput());
        }
    }

    @Test
    void theAnnotationOnASettersParameterIsRefused() {
        assertThatThrownBy(() -> withModule(IDS).write(new OnSettersParameter()))
                .hasMessageContaining("Move it to the field");
        assertThatThrownBy(() -> withModule(IDS).read(ONE, OnSettersParameter.class))
                .hasMessageContaining("Move it to the field");
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    @JsonPropertyOrder(alphabetic = true)
    record Sparse(
            @PublicId("cus") List<Long> a,
            @PublicId("cus") Optional<Long> b,
            @PublicId("cus") long id,
            long n) {}

    @Test
    void otherPropertiesAndTheRulesOfInclusionAreUntouched() throws Exception {
        assertThat(withModule(IDS).write(new Sparse(List.of(), Optional.empty(), 41, 41)))
                .isEqualTo("{\"id\":" + ID + ",\"n\":41}");
    }

    record Overruled(
            @PublicId("cus")
            @com.fasterxml.jackson.databind.annotation.JsonSerialize(
                    using = com.fasterxml.jackson.databind.ser.std.ToStringSerializer.class)
            @com.fasterxml.jackson.databind.annotation.JsonDeserialize(as = Long.class)
            @tools.jackson.databind.annotation.JsonSerialize(
                    using = tools.jackson.databind.ser.std.ToStringSerializer.class)
            @tools.jackson.databind.annotation.JsonDeserialize(as = Long.class)
            Long id) {}

    @Test
    void theAnnotationWinsOverAnotherSerializer() throws Exception {
        assertRoundTrip(new Overruled(41L), ONE);
        assertRefused(Overruled.class, "41");
    }

    @ParameterizedTest
    @MethodSource({"withOneKey", "withManyKeys"})
    void aMapperWithoutTheModuleNeitherPrintsNorTakesAKey(Object value) {
        Mapper mapper = withoutModule();

        assertThatThrownBy(() -> mapper.write(value)).hasMessageContaining("bean idStarterJackson");
        for (String json : List.of("{\"id\":41}", "{\"id\":[41]}")) {
            assertThatThrownBy(() -> mapper.read(json, value.getClass())).hasMessageContaining("bean idStarterJackson");
        }
    }

    /** These tests run without the servlet API. */
    @com.fasterxml.jackson.databind.annotation.JsonSerialize(
            using = com.fasterxml.jackson.databind.ser.std.ToStringSerializer.class)
    @tools.jackson.databind.annotation.JsonSerialize(using = tools.jackson.databind.ser.std.ToStringSerializer.class)
    static class NamesAnAbsentClass {
        void setRequest(jakarta.servlet.ServletRequest request) {}

        @Override
        public String toString() {
            return "text";
        }
    }

    @Test
    void aClassThatCannotBeInspectedIsWrittenAsWithoutTheModule() throws Exception {
        assertThatThrownBy(NamesAnAbsentClass.class::getDeclaredMethods).isInstanceOf(NoClassDefFoundError.class);
        assertThat(withModule(null).write(new NamesAnAbsentClass())).isEqualTo("\"text\"");
    }

    @Test
    void eachMapperKeepsItsOwnSecret() throws Exception {
        PublicIds others = new ScrambledPublicIds("k".repeat(32));
        Mapper first = withModule(IDS);
        Mapper second = withModule(others);

        assertThat(first.write(new Boxed(41L))).isEqualTo(ONE);
        assertThat(second.write(new Boxed(41L))).contains(others.encode("cus", 41));
        assertThat(first.write(new Boxed(41L))).isEqualTo(ONE);
    }

    @Test
    void aMissingSecretIsNamed() throws Exception {
        Mapper mapper = withModule(null);

        assertThat(mapper.write(Map.of("id", 41))).isEqualTo("{\"id\":41}");
        assertThatThrownBy(() -> mapper.write(new Boxed(41L))).hasMessageContaining("public-id-key is not set");
        assertThatThrownBy(() -> mapper.read(ONE, Boxed.class)).hasMessageContaining("public-id-key is not set");
    }

    static class OnInt {
        @PublicId("cus")
        public int id = 41;
    }

    static class OnText {
        @PublicId("cus")
        public String id = "41";
    }

    static class OnMap {
        @PublicId("cus")
        public Map<Long, Long> id = Map.of(41L, 41L);
    }

    static class OnInts {
        @PublicId("cus")
        public List<Integer> id = List.of(41);
    }

    @ParameterizedTest
    @ValueSource(classes = {OnInt.class, OnText.class, OnMap.class, OnInts.class})
    void anotherTypeIsRefusedByName(Class<?> type) throws Exception {
        Object value = type.getDeclaredConstructor().newInstance();

        assertThatThrownBy(() -> withModule(IDS).write(value))
                .hasMessageContainingAll(type.getName() + "#id", "Use long or Long");
        assertThatThrownBy(() -> withModule(IDS).read(ONE, type)).hasMessageContaining("Use long or Long");
    }
}
