package dev.idstarter.internal.entity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.List;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.ResourcePatternResolver;
import org.springframework.util.ClassUtils;

/** Searches the application's own packages. A class file names its annotations in plain text, so no class is loaded. */
public final class AnnotationScan {

    private AnnotationScan() {}

    /** Whether a class that is no JPA entity has the annotation. Also true where class files can't be read, as in a native image. */
    public static boolean mayBeUsedOutsideJpa(List<String> packages, ResourcePatternResolver resources) {
        try {
            for (String name : packages) {
                Resource[] files = resources.getResources(
                        "classpath*:" + ClassUtils.convertClassNameToResourcePath(name) + "/**/*.class");
                if (files.length == 0) {
                    return true;
                }
                for (Resource file : files) {
                    String text = file.getContentAsString(ISO_8859_1);
                    if (text.contains("Ldev/idstarter/entity/GeneratedSequence;")
                            && !text.contains("Ljakarta/persistence/Entity;")
                            && !text.contains("Ljakarta/persistence/MappedSuperclass;")) {
                        return true;
                    }
                }
            }
            return packages.isEmpty();
        } catch (IOException e) {
            return true;
        }
    }
}
