package dev.idstarter.internal.format;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each message about a width names the setting that the tag has, and doing what it says gives a working tag. */
class WidthAdviceTest {

    private static final String WIDTH_IN_FORMAT = "the width of {number} in id-starter.tags.t.format";

    @AutoClose
    final SqlBackend store = SqlBackend.h2();

    private Node.Builder node(String... settings) {
        return store.node().clock(MovableClock.at("2026-07-30T12:00:00Z")).tag("t", settings);
    }

    @ParameterizedTest
    @ValueSource(strings = {"segment", "sharded-step", "series"})
    void aFullTemplateGoesOnOnceItsWidthIsRaised(String strategy) {
        try (Node narrow = node("strategy=" + strategy, "format=A{number:2}").start()) {
            IdGenerator ids = narrow.tag("t");

            assertThatThrownBy(() -> times(100, ids::nextString))
                    .isInstanceOf(SequenceExhaustedException.class)
                    .hasMessageEndingWith("Raise " + WIDTH_IN_FORMAT + " (now 2).");
        }

        assertThat(node("strategy=" + strategy, "format=A{number:3}")
                        .start()
                        .tag("t")
                        .nextString())
                .matches("A1\\d\\d");
    }

    @Test
    void aStartBeyondATemplatesWidthFitsOnceThatIsRaised() {
        assertThat(node("format=A{number:2}", "start=100").refusal()).endsWith("or raise " + WIDTH_IN_FORMAT + ".");

        assertThat(node("format=A{number:3}", "start=100").start().tag("t").nextString())
                .isEqualTo("A100");
    }

    @Test
    void aTemplateThatIsTooWideForALongFitsOnceItsWidthIsLowered() {
        assertThat(Written.template("{yyyyMMdd}{number:11}").format().whyNotLong())
                .endsWith("lower " + WIDTH_IN_FORMAT + ".");

        assertThat(node("format={yyyyMMdd}{number:10}").start().tag("t").nextLong())
                .isEqualTo(202607300000000001L);
    }

    @Test
    void aWidthAtItsAlphabetsLimitIsNotToBeRaised() {
        assertThat(Written.template("{number:12}")
                        .alphabet(Alphabet.BASE32)
                        .format()
                        .howToWiden())
                .endsWith("go on with a new tag that has another prefix.");
    }

    @Test
    void aRecordedShortFormNamesBothNotations() {
        IdFormat recorded = IdFormat.ofProperties(
                "t", Written.template("A{number:2}").format().properties());

        assertThat(recorded.howToWiden()).contains("id-starter.tags.t.digits, or the width of {number} in its format");
    }

    @Test
    void aShardedTagInBase32NeedsNoWidth() {
        assertThat(node("strategy=sharded-step", "alphabet=base32")
                        .start()
                        .tag("t")
                        .nextString())
                .matches("20260730[0-9A-Z]{8}");
    }
}
