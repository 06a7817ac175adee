package dev.idstarter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdGeneratorTest {

    @AutoClose
    final SqlBackend store = SqlBackend.h2();

    /** A test's stand-in. */
    static final class Counting implements IdGenerator {
        private long last;

        @Override
        public String tag() {
            return "t";
        }

        @Override
        public long nextLong() {
            return ++last;
        }

        @Override
        public String nextString() {
            return String.valueOf(nextLong());
        }
    }

    @Test
    void aStandInNeedsThreeMethods() {
        IdGenerator ids = new Counting();

        assertThat(ids.nextLongs(2)).containsExactly(1, 2);
        assertThat(ids.nextStrings(2)).containsExactly("3", "4");
        assertThat(ids.parse("4").number()).isEqualTo(4);
        assertThatIllegalArgumentException().isThrownBy(() -> ids.parse("-4"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1, 100_001, Integer.MAX_VALUE})
    void aBadCountIsRefusedAndUsesNoNumber(int count) {
        IdGenerator real = store.node().tag("t").start().tag("t");

        for (IdGenerator ids : new IdGenerator[] {real, new Counting()}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ids.nextLongs(count))
                    .withMessageContaining("1 to 100,000");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ids.nextStrings(count))
                    .withMessageContaining("" + count);
            assertThat(ids.nextLong()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ordering=process", "ordering=thread", "strategy=sharded-step"})
    void aFormatThatIsNoLongThrowsAndUsesNoNumber(String setting) {
        IdGenerator ids =
                store.node().tag("t", "date-pattern=yyyy-MM-", setting).start().tag("t");

        assertThatThrownBy(ids::nextLong)
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContaining("separator");
        assertThatThrownBy(() -> ids.nextLongs(2)).isInstanceOf(IdGenerationException.class);
        assertThat(ids.parse(ids.nextString()).number()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ordering=process", "ordering=thread", "strategy=sharded-step"})
    void everyWayToTakeAnIdGivesTheSameForm(String setting) {
        IdGenerator ids = store.node()
                .tag("t", "prefix=P", "date-pattern=none", "digits=3", "check-digit=luhn", setting)
                .start()
                .tag("t");

        assertThat(ids.nextString()).isEqualTo("P0018");
        assertThat(ids.nextLong()).isEqualTo(26);
        assertThat(ids.nextStrings(2)).containsExactly("P0034", "P0042");
        assertThat(ids.nextLongs(2)).containsExactly(59, 67);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ordering=process", "ordering=thread", "strategy=sharded-step"})
    void aClosedContextIssuesNothing(String setting) {
        Node node = store.node().tag("t", setting).start();
        IdGenerator ids = node.tag("t");
        for (int i = 0; i < 100; i++) {
            ids.nextString();
        }

        node.close();

        assertThatThrownBy(ids::nextString)
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContaining("closed");
    }

    /** 1011 0001 and 0101 10001 are the same long. */
    @Test
    void aWidenedIdThatMayBeginWithZeroIsNoLong() {
        Node.Builder node = store.node().tag("t", "date-pattern=MMdd", "reset=never", "digits=4");
        assertThat(node.start().tag("t").nextLong() % 10_000).isEqualTo(1);

        IdGenerator wider = node.tag("t", "digits=5").start().tag("t");

        assertThatThrownBy(wider::nextLong).hasMessageContaining("leading zero");
        assertThat(wider.nextString()).hasSize(9);
    }
}
