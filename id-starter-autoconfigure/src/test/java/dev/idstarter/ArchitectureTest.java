package dev.idstarter;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String INTERNAL = "dev.idstarter.internal.";
    private static final String STAND_INS = "dev.idstarter.test";
    private static final String RESETS = INTERNAL + "testing";

    private static final JavaClasses main = new ClassFileImporter()
            .importUrl(IdGenerator.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void importsPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("wiring")
                .definedBy("dev.idstarter.autoconfigure", INTERNAL + "config", RESETS)
                .layer("stand-ins")
                .definedBy(STAND_INS)
                .layer("integrations")
                .definedBy(
                        "dev.idstarter.entity",
                        INTERNAL + "entity",
                        INTERNAL + "columns",
                        INTERNAL + "hibernate",
                        INTERNAL + "mybatis",
                        INTERNAL + "springdata",
                        "dev.idstarter.web",
                        INTERNAL + "publicid",
                        INTERNAL + "web",
                        INTERNAL + "actuate")
                .layer("registry")
                .definedBy(INTERNAL + "registry")
                .layer("stores")
                .definedBy(INTERNAL + "jdbc..", INTERNAL + "redis", INTERNAL + "custom", INTERNAL + "remote")
                .layer("segment")
                .definedBy(INTERNAL + "strategy.segment")
                .layer("sharded")
                .definedBy(INTERNAL + "strategy.sharded")
                .layer("series")
                .definedBy(INTERNAL + "strategy.series")
                .layer("snowflake")
                .definedBy(INTERNAL + "strategy.snowflake")
                .layer("engine")
                .definedBy(INTERNAL + "engine..")
                .layer("format")
                .definedBy(INTERNAL + "format")
                .layer("base")
                .definedBy("dev.idstarter.internal")
                .layer("api")
                .definedBy("dev.idstarter")
                .whereLayer("wiring")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("integrations")
                .mayOnlyBeAccessedByLayers("wiring")
                .whereLayer("stores")
                .mayOnlyBeAccessedByLayers("wiring")
                .whereLayer("segment")
                .mayOnlyBeAccessedByLayers("wiring", "stores")
                .whereLayer("sharded")
                .mayOnlyBeAccessedByLayers("wiring", "stores")
                .whereLayer("series")
                .mayOnlyBeAccessedByLayers("wiring", "stores", "stand-ins")
                .whereLayer("snowflake")
                .mayOnlyBeAccessedByLayers("wiring", "stores")
                .whereLayer("registry")
                .mayOnlyAccessLayers("engine", "format", "base", "api")
                .whereLayer("engine")
                .mayOnlyAccessLayers("format", "base", "api")
                .whereLayer("format")
                .mayOnlyAccessLayers("base", "api")
                .whereLayer("base")
                .mayOnlyAccessLayers("api")
                .check(main);
    }

    @Test
    void importsPointOneWayWithinTheEngineAndWithinSql() {
        for (List<String> upwards : List.of(
                List.of("engine.rows", "engine.record", "engine.store", "engine.tag", "engine.guard"),
                List.of("jdbc.connection", "jdbc.schema", "jdbc.counters", "jdbc"))) {
            for (int i = 1; i < upwards.size(); i++) {
                noClasses()
                        .that()
                        .resideInAnyPackage(upwards.stream()
                                .limit(i)
                                .map(lower -> INTERNAL + lower)
                                .toArray(String[]::new))
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(INTERNAL + upwards.get(i))
                        .check(main);
            }
        }
    }

    /** A counter in memory, or one that is reset, repeats its IDs, so no property may lead to one. */
    @Test
    void nothingInTheStarterUsesAStandInOrAReset() {
        assertThat(main.containPackage(STAND_INS)).isTrue();
        noClasses()
                .that()
                .resideOutsideOfPackages(STAND_INS, RESETS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(STAND_INS, RESETS, "org.springframework.test..")
                .check(main);
    }

    @Test
    void enginesAndFormatKnowNothingOfSpring() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        STAND_INS,
                        INTERNAL + "format",
                        INTERNAL + "engine..",
                        INTERNAL + "registry",
                        INTERNAL + "strategy.series",
                        INTERNAL + "strategy.snowflake",
                        INTERNAL + "strategy.segment",
                        INTERNAL + "strategy.sharded")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework..")
                .check(main);
    }

    @Test
    void theApiImportsOnlyTheJdkAndQualifier() {
        classes()
                .that()
                .resideInAPackage("dev.idstarter")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.idstarter", "java..", "org.jspecify..", "org.springframework.beans.factory.annotation")
                .check(main);
    }

    @Test
    void noStaticFieldCanBeReassigned() {
        fields().that().areStatic().should().beFinal().check(main);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(main.stream().map(JavaClass::getPackage).distinct())
                .isNotEmpty()
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }
}
