package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.annotation.MapperScan;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** An application that has tags, but whose package has no annotated class. */
class NoAnnotationTest {

    @EnableAutoConfiguration
    static class Application {}

    interface Untyped {
        @Insert("insert into purchase (id) values (#{id})")
        void insert(Object row);
    }

    @Mapper
    interface Typed {
        @Insert("insert into purchase (id) values (#{id})")
        void insert(long id);
    }

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withPropertyValues("id-starter.tags.key.start=1")
            .withUserConfiguration(Application.class);

    @Test
    void myBatisIsLeftAlone() {
        runner.run(context -> {
            assertThat(context).hasSingleBean(Typed.class);
            assertThat(context.getBean(SqlSessionFactory.class)
                            .getConfiguration()
                            .getInterceptors())
                    .isEmpty();
        });
    }

    @MapperScan(basePackageClasses = Untyped.class)
    static class EveryMapper {}

    @Test
    void mapperThatTakesAnyObjectIsServed() {
        runner.withUserConfiguration(EveryMapper.class)
                .run(context -> assertThat(context.getBean(SqlSessionFactory.class)
                                .getConfiguration()
                                .getInterceptors())
                        .hasSize(1));
    }
}
