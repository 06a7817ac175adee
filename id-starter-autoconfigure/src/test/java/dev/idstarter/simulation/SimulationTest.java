package dev.idstarter.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;

/** No ID comes twice in the life of a tag, and every message leads to a working tag. {@code scripts/simulate} runs more seeds. */
class SimulationTest {

    private static Simulation simulation;

    @BeforeAll
    static void startStores() {
        simulation = new Simulation();
    }

    @AfterAll
    static void stopStores() {
        if (simulation != null) {
            simulation.close();
        }
    }

    @Test
    void randomHistoriesKeepBothPromises() {
        simulation.play(Long.getLong("simulation.seed", 1), Long.getLong("simulation.histories", 200));
        System.out.println(simulation.summary());

        List<String> reports = simulation.reports();
        assertThat(reports).withFailMessage(() -> String.join("\n", reports)).isEmpty();
    }

    /** Each paragraph of the file is a name and a history. */
    @TestFactory
    Stream<DynamicTest> historiesThatOnceFailedKeepBothPromises() throws IOException {
        String file = new ClassPathResource("simulation/histories.txt").getContentAsString(StandardCharsets.UTF_8);
        return Stream.of(file.split("\\R\\R", -1))
                .map(paragraph -> paragraph.split("\\R", 2))
                .map(history -> DynamicTest.dynamicTest(history[0], () -> {
                    Life.Outcome outcome = simulation.play(Step.parseAll(history[1]));

                    assertThat(outcome.fault())
                            .as(String.join("\n", outcome.trace()))
                            .isNull();
                    assertThat(outcome.excused())
                            .as(String.join("\n", outcome.trace()))
                            .isEmpty();
                }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"strategy=series", "strategy=gapless", "strategy=series body={branch}/# formats"})
    void aRenameOfASeriesThatIsKilledAtAnyCallAndTurnedBackRepeatsNothing(String series) {
        for (int calls = 1; calls < 25; calls++) {
            String history = "deploy " + series + "; issue; deploy name=trade moved kill=" + calls + "; deploy back";

            assertRepeatsNothing(history);
        }
    }

    /** Not in the file, since its restores have no witness and so repeat IDs. */
    @Test
    void aNodeWhoseRecordHasBeenReplacedDoesNotKeepStoppingTheTag() {
        Life.Outcome outcome = simulation.play(Step.parseAll("""
                deploy strategy=series
                backup
                deploy name=trade body={yyyyMM}# rolling
                issue n=3
                restore keep-rows
                issue n=12
                deploy name=deal moved rolling buffers choice=18
                issue
                issue n=1
                issue day=-1 n=2
                restore keep-rows
                start version=1
                issue n=12
                backup
                deploy tidy rolling choice=17
                issue day=-1 n=1
                restore
                start version=1
                issue n=12
                deploy tidy rolling buffers choice=20
                issue n=3
                issue n=1 day=-1
                issue node=2 n=2 day=-1
                mend choice=13
                issue n=2 scope=DEL
                """));

        assertThat(outcome.fault()).as(String.join("\n", outcome.trace())).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "strategy=segment, check", "strategy=sharded-step, check", "strategy=series, check", "store=redis, check",
        "strategy=segment, stop", "strategy=sharded-step, stop", "strategy=series, stop", "store=redis, stop"
    })
    void aNodeThatStartsWhileItsTagIsStoppedForYesterdayStillGoesOnAboveTodaysRows(String tag, String witness) {
        String store = tag.startsWith("store") ? tag : "";
        String history = "annotate; deploy body={yyMMdd}# " + tag + "; issue; delete what=row;" + witness + "; backup "
                + store + "; days; mend choice=1; issue n=3; stop; restore keep-rows " + store + "; mend choice=1";

        assertRepeatsNothing(history);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "deploy name=sales moved rolling; issue node=1; restore; check; start version=1; issue",
                "deploy name=sales; backup; deploy back; issue scope=DEL; start version=1; issue; restore; check node=1;"
                        + " deploy back; issue scope=DEL"
            })
    void aNodeThatATagHasLeftIsNoWitnessOfItsCounters(String moves) {
        String history = "deploy strategy=series body={yyyy}/{branch}/#; issue;" + moves;

        Life.Outcome outcome = simulation.play(Step.parseAll(history.replace(';', '\n')));

        assertThat(outcome.fault()).as(String.join("\n", outcome.trace())).isNull();
        assertThat(outcome.excused()).containsExactly(Excuse.UNWITNESSED_LOSS);
    }

    @ParameterizedTest
    @EnumSource
    void eachExcuseIsNeeded(Excuse excuse) {
        String history = switch (excuse) {
            case UNWITNESSED_LOSS -> "deploy; backup; issue; stop; restore";
            case FORGOTTEN_FENCE ->
                "deploy; backup; deploy store=redis moved rolling; issue n=3; restore; issue node=1 n=3";
            case DECLARED_NEW -> "deploy; issue; deploy name=sales choice=23";
            case CHOSEN_ELSEWHERE ->
                "deploy strategy=series body={branch}/# formats; choose; choose scope=DEL; issue scope=DEL";
            case NO_PREFIX -> "deploy prefix=; issue; deploy name=sales";
        };

        Life.Outcome outcome = simulation.play(Step.parseAll(history.replace(';', '\n')));

        assertThat(outcome.fault()).as(String.join("\n", outcome.trace())).isNull();
        assertThat(outcome.excused()).as(String.join("\n", outcome.trace())).containsExactly(excuse);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "deploy store=redis; issue n=3; stop; restore store=redis",
                "deploy; backup; issue n=3; stop; restore keep-rows",
                "deploy strategy=sharded-step; backup; issue n=3; stop; restore keep-rows",
                "deploy strategy=gapless body={branch}/#; issue n=3; stop; delete what=row",
                "deploy prefix=; issue n=3; deploy name=sales",
                "deploy; issue; deploy name=sales choice=23"
            })
    void anEventThatTheApplicationsRowsShowIsNoLongerBeyondTheStarter(String history) {
        Life.Outcome blind = simulation.play(Step.parseAll(history.replace(';', '\n')));

        assertThat(blind.excused()).as(String.join("\n", blind.trace())).isNotEmpty();
        assertRepeatsNothing("annotate;" + history);
    }

    private static void assertRepeatsNothing(String history) {
        Life.Outcome outcome = simulation.play(Step.parseAll(history.replace(';', '\n')));

        assertThat(outcome.fault()).as(String.join("\n", outcome.trace())).isNull();
        assertThat(outcome.excused()).as(String.join("\n", outcome.trace())).isEmpty();
    }

    @Test
    void theManualListsExactlyTheExcuses() throws IOException {
        List<String> events = Files.readAllLines(Path.of("../docs/guarantees.md")).stream()
                .dropWhile(line -> !line.equals("## When an ID can repeat"))
                .skip(1)
                .takeWhile(line -> !line.startsWith("#"))
                .filter(line -> line.startsWith("| "))
                .skip(1)
                .map(row -> row.split("\\|", -1)[1].strip())
                .toList();

        assertThat(events)
                .isEqualTo(
                        Stream.of(Excuse.values()).map(excuse -> excuse.event).toList());
    }
}
