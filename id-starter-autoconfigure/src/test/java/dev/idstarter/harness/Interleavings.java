package dev.idstarter.harness;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.TagRecord;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;
import org.slf4j.LoggerFactory;

/**
 * Runs races under Lincheck's model checker, which switches between their threads at other points each time. Time stands
 * still there, so a caller that is never answered fails as a hang. {@code -Dinterleavings=10} explores ten times as many.
 *
 * <p>Lincheck makes one instance per run, before it begins to watch, and calls the public methods.
 */
public final class Interleavings {

    // Lincheck can pass no argument to the constructor.
    private static Supplier<List<Race>> making;

    private final Race[] races = making.get().toArray(Race[]::new);
    private Race race;
    private Throwable failure;

    /** Explores each of the races, which are made anew for each run. */
    public static synchronized void explore(int runs, Supplier<List<Race>> races) {
        ModelCheckingOptions options = new ModelCheckingOptions()
                .iterations(0)
                .invocationsPerIteration(runs * Integer.getInteger("interleavings", 1))
                .minimizeFailedScenario(false)
                // The JDK's locale data can't be loaded under the checker.
                .addGuarantee(ManagedStrategyGuaranteeKt.forClasses(Text.class.getName())
                        .allMethods()
                        .ignore())
                // Immutable values have no races. The checker is slow in them, and takes a set's iterator for a
                // livelock.
                .addGuarantee(ManagedStrategyGuaranteeKt.forClasses(
                                RecordedSettings.class.getName(),
                                FormatHistory.class.getName(),
                                TagRecord.class.getName())
                        .allMethods()
                        .ignore())
                .verifier(EpsilonVerifier.class);
        List<Race> samples = races.get();
        for (int i = 0; i < samples.size(); i++) {
            List<List<Actor>> threads = IntStream.range(0, samples.get(i).roles.size())
                    .mapToObj(role -> List.of(actor("play", role)))
                    .toList();
            options.addCustomScenario(
                    new ExecutionScenario(List.of(actor("begin", i)), threads, List.of(actor("end")), null));
        }
        making = races;
        Logger log = (Logger) LoggerFactory.getLogger("dev.idstarter");
        Level level = log.getLevel();
        // The logger's own locks and counters would be explored too.
        log.setLevel(Level.OFF);
        try {
            options.check(Interleavings.class);
        } finally {
            log.setLevel(level);
        }
    }

    private static Actor actor(String name, Object... arguments) {
        return new Actor(
                Arrays.stream(Interleavings.class.getMethods())
                        .filter(method -> method.getName().equals(name))
                        .findFirst()
                        .orElseThrow(),
                List.of(arguments));
    }

    public void begin(int index) {
        race = races[index];
        run(race.before);
    }

    public void play(int role) {
        run(race.roles.get(role));
    }

    public void end() {
        if (failure == null) {
            run(race.after);
        }
    }

    /** Lincheck takes what the other methods throw for a result. */
    @Validate
    public void report() {
        if (failure != null) {
            throw new AssertionError(failure);
        }
    }

    private void run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | AssertionError e) {
            failure = e;
        }
    }
}
