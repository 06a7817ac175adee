package dev.idstarter.released;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.asm.AnnotationVisitor;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;

/** Reads bean names and routes from class files, because no one classpath can load all the integrations. */
final class Declarations extends ClassVisitor {

    private final Set<String> lines;
    private String basePath = "";

    Declarations(Set<String> lines) {
        super(SpringAsmInfo.ASM_VERSION);
        this.lines = lines;
    }

    @Override
    public AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
        return names(names -> {
            if (annotation.endsWith("/Endpoint;")) {
                names.forEach(id -> lines.add("route actuator " + id));
            } else if (annotation.endsWith("/RequestMapping;")) {
                basePath = String.join("", names);
            }
        });
    }

    @Override
    public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
        return new MethodVisitor(api) {
            @Override
            public AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
                return names(names -> {
                    if (annotation.endsWith("/Bean;")) {
                        (names.isEmpty() ? List.of(method) : names).forEach(name -> lines.add("bean " + name));
                    } else if (annotation.endsWith("/GetMapping;")) {
                        names.forEach(path -> lines.add("route GET " + basePath + path));
                    }
                });
            }
        };
    }

    /** Collects the names or paths that an annotation gives. */
    private AnnotationVisitor names(Consumer<List<String>> atEnd) {
        List<String> names = new ArrayList<>();
        return new AnnotationVisitor(api) {
            @Override
            public void visit(String attribute, Object value) {
                if (attribute.matches("value|name|path|id")) {
                    names.add(value.toString());
                }
            }

            @Override
            public AnnotationVisitor visitArray(String attribute) {
                AnnotationVisitor whole = this;
                return new AnnotationVisitor(api) {
                    @Override
                    public void visit(String none, Object value) {
                        whole.visit(attribute, value);
                    }
                };
            }

            @Override
            public void visitEnd() {
                atEnd.accept(names);
            }
        };
    }
}
