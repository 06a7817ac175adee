package dev.idstarter.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A newly initialised data folder, kept as an archive so that each version of a server is initialised once. */
final class DataTemplate {

    private DataTemplate() {}

    /**
     * Makes {@code data} in the folder, as the initializer would. An archive gets its name only when it is complete, so
     * JVMs that make the same one at the same time do each other no harm.
     */
    static void fill(Path folder, Path server, List<String> initializer) {
        String version = Programs.run(List.of(server.toString(), "--version"));
        String recipe = version + initializer.toString().replace(folder.toString(), "");
        Path archive = Programs.cacheFile("data-" + UUID.nameUUIDFromBytes(recipe.getBytes(UTF_8)) + ".tar");
        if (Files.exists(archive)) {
            Programs.run(List.of("tar", "-xpf", archive.toString(), "-C", folder.toString()));
            return;
        }
        Programs.run(initializer);
        try {
            // MySQL keeps its identity here, and each server must make up its own.
            Files.deleteIfExists(folder.resolve("data/auto.cnf"));
            Path draft = Files.createTempFile(archive.getParent(), "data-", ".draft");
            Programs.run(List.of("tar", "-cf", draft.toString(), "-C", folder.toString(), "data"));
            Files.move(draft, archive, ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
