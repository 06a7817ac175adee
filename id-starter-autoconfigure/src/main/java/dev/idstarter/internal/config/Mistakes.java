package dev.idstarter.internal.config;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the refusals of a configuration, so that one start-up reports them all. */
final class Mistakes {

    private final Map<String, SetupException> byProblem = new LinkedHashMap<>();

    void add(SetupException mistake) {
        byProblem.putIfAbsent(mistake.problem(), mistake);
    }

    void check(Runnable check) {
        try {
            check.run();
        } catch (SetupException e) {
            add(e);
        }
    }

    boolean isEmpty() {
        return byProblem.isEmpty();
    }

    void throwIfAny() {
        if (byProblem.size() == 1) {
            throw byProblem.values().iterator().next();
        }
        if (!isEmpty()) {
            StringBuilder list =
                    new StringBuilder("The id-starter configuration has " + byProblem.size() + " mistakes:");
            byProblem.values().forEach(mistake -> list.append("\n- ").append(mistake.getMessage()));
            throw new SetupException(list.toString(), "Correct each of them, and start again.");
        }
    }

    static SetupException located(SetupException mistake, String where) {
        return new SetupException(
                mistake.problem().replaceFirst("\\.$", "") + " (" + where + ").", mistake.fix(), mistake.getCause());
    }

    static SetupException unreadable(String name, @Nullable Object value, Class<?> type, Exception cause) {
        String expected;
        if (type.isEnum()) {
            expected = "one of "
                    + Arrays.stream(type.getEnumConstants())
                            .map(constant -> Text.value((Enum<?>) constant))
                            .collect(Collectors.joining(", "));
        } else if (type == Duration.class) {
            expected = "a duration such as 500ms, 3s or 5m";
        } else if (type == Instant.class) {
            expected = "an instant such as 2020-01-01T00:00:00Z";
        } else if (type == ZoneId.class) {
            expected = "a time zone such as Asia/Shanghai or UTC";
        } else if (Iterable.class.isAssignableFrom(type)) {
            expected = "a list whose indexes have no gap";
        } else {
            expected = type == boolean.class ? "true or false" : "a whole number in plain digits, within its range";
        }
        String shown = value == null ? "" : " " + quote(value.toString());
        return new SetupException(
                "The value" + shown + " of " + name + " can't be read.", "Set it to " + expected + ".", cause);
    }
}
