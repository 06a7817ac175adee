package dev.idstarter.autoconfigure;

import dev.idstarter.internal.config.SettingsReader;
import dev.idstarter.internal.config.TagNames;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.strategy.series.SeriesIssuer;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Defines one bean per tag, unless the application has one of that name, and gives either the tag as its qualifier. */
final class TagBeanRegistrar implements ImportBeanDefinitionRegistrar {

    private final ConfigurableEnvironment environment;

    TagBeanRegistrar(Environment environment) {
        this.environment = (ConfigurableEnvironment) environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        for (SettingsReader.ListedTag tag : SettingsReader.listTags(environment)) {
            String name = TagNames.beanName(tag.name());
            if (!registry.containsBeanDefinition(name)) {
                registry.registerBeanDefinition(name, definition(tag.name(), tag.series()));
            }
            if (registry.getBeanDefinition(name) instanceof AbstractBeanDefinition definition) {
                definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, tag.name()));
            }
        }
    }

    /** A factory method with a plain argument, which Spring AOT can turn into code. */
    private static RootBeanDefinition definition(String tag, boolean series) {
        RootBeanDefinition definition = new RootBeanDefinition();
        definition.setTargetType(series ? SeriesIssuer.class : Issuer.class);
        definition.setFactoryBeanName(IdStarterAutoConfiguration.ISSUERS);
        definition.setUniqueFactoryMethodName(series ? "series" : "configured");
        definition.getConstructorArgumentValues().addIndexedArgumentValue(0, tag);
        return definition;
    }
}
