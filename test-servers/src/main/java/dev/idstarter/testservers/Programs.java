package dev.idstarter.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds programs in the places where {@code scripts/servers} looks for them and installs them. */
public final class Programs {

    private Programs() {}

    /**
     * The program of this name. Without it the calling test is skipped, or fails if {@code CI=true}. With {@code
     * -Dservers.off=true} the test is skipped in any case.
     */
    public static Path require(String name) {
        return require(name, program -> true);
    }

    static Path require(String name, Predicate<Path> suitable) {
        Assumptions.assumeFalse(Boolean.getBoolean("servers.off"), "This run starts no server.");
        return folders()
                .map(folder -> folder.resolve(name))
                .filter(Files::isExecutable)
                .filter(suitable)
                .findFirst()
                .orElseGet(() -> skip(name));
    }

    /** As {@link #require(String)}, for a file that has one fixed place. */
    static Path require(Path file) {
        return Files.exists(file) ? file : skip(file.toString());
    }

    public static boolean runningAsRoot() {
        return "root".equals(System.getProperty("user.name"));
    }

    /** Runs a command to its end and returns what it printed. */
    public static String run(List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(new File("/"))
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed:\n" + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A place for a file that all of this user's test runs share. */
    static Path cacheFile(String name) {
        try {
            return Files.createDirectories(cache()).resolve(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path cache() {
        String cache = Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), System.getenv("HOME") + "/.cache");
        return Path.of(cache, "id-starter");
    }

    private static Stream<Path> folders() {
        return Stream.of(
                        Stream.of(System.getenv("PATH").split(File.pathSeparator))
                                .map(Path::of),
                        binFolders(cache()),
                        binFolders(Path.of("/usr/lib/postgresql")),
                        Stream.of(Path.of("/usr/sbin")))
                .flatMap(folders -> folders);
    }

    private static Stream<Path> binFolders(Path parent) {
        return Stream.ofNullable(parent.toFile().list())
                .flatMap(Stream::of)
                .sorted()
                .map(name -> parent.resolve(name).resolve("bin"));
    }

    private static Path skip(String name) {
        String problem = name + " is not installed. Run scripts/servers.";
        if ("true".equals(System.getenv("CI"))) {
            throw new IllegalStateException(problem + " With CI=true a skipped suite is a failure.");
        }
        String report = System.getenv("SKIPPED_SUITES_FILE");
        if (report != null) {
            try {
                Files.writeString(Path.of(report), callingSuite() + " needs " + name + "\n", CREATE, APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return Assumptions.abort(problem);
    }

    private static String callingSuite() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .filter(name -> name.matches(".*(Tests?|IT|Contract)(\\$.*)?"))
                        .findFirst())
                .orElse("A suite");
    }
}
