package dev.idstarter.simulation;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdSeries;
import dev.idstarter.internal.registry.Resume;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.data.redis.core.RedisCallback;

/** The operator at a stopped tag: calls idsresume, or pastes the commands from the message. The ledger is the operator's own data. */
final class Recovery {

    private static final Pattern KNOWN =
            Pattern.compile("highest number known is ([\\d,]*\\d)(?:.* add ([\\d,]+) to get N)?");
    private static final Pattern COMMAND = Pattern.compile("(UPDATE|INSERT|DELETE|SET|HSET|HDEL) [^;]+(?=;)");

    private final Fleet fleet;

    Recovery(Fleet fleet) {
        this.fleet = fleet;
    }

    /** Returns false if the message names no way to resume. */
    boolean follow(Instance node, Tag tag, String message, int choice) {
        Matcher known = KNOWN.matcher(message);
        if (!known.find()) {
            return false;
        }

        boolean endpoint = message.contains("idsresume");
        boolean resumed = (endpoint && choice % 2 == 0 && callEndpoint(node, tag))
                || byHand(node, tag, message, known)
                || (endpoint && callEndpoint(node, tag));
        // A person takes longer than verify-interval to go on.
        fleet.checkAll();
        return resumed;
    }

    private boolean byHand(Instance node, Tag tag, String message, MatchResult known) {
        if (message.contains("continueAfter")) {
            continueEveryCounter(node, tag);
        }
        long own = ownData(tag).mapToLong(Issue::number).max().orElse(0);
        long n = Math.max(number(known.group(1)), own) + (known.group(2) == null ? 0 : number(known.group(2)));
        return paste(tag, message, n);
    }

    void continueEveryCounter(Instance node, Tag tag) {
        ownData(tag)
                .filter(issue -> issue.scope().isEmpty() != tag.isScoped())
                .map(issue -> Map.entry(issue.scope(), issue.day()))
                .distinct()
                .toList()
                .forEach(used -> continueAfterOwnData(node, tag, used.getKey(), used.getValue()));
    }

    private static long number(String grouped) {
        return Long.parseLong(grouped.replace(",", ""));
    }

    private Stream<Issue> ownData(Tag tag) {
        return fleet.ledger.issues.stream().filter(issue -> issue.tag().isSnowflake() == tag.isSnowflake());
    }

    private Stream<Issue> ownData(Tag tag, LocalDate day) {
        return ownData(tag)
                .filter(issue ->
                        tag.hasScopeFormats() || tag.periodOf(issue.day()).equals(tag.periodOf(day)));
    }

    void continueAfterOwnData(Instance node, Tag tag, String scope, LocalDate day) {
        long highest = ownData(tag, day).mapToLong(Issue::number).max().orElse(0);
        fleet.trace.add("  the operator calls continueAfter(" + highest + ") for " + scope + " " + day);
        try {
            int digits = fleet.tenants.inFormatOf(node, tag, scope, day).digits();
            node.use(tag, scope, day, series -> {
                ((IdSeries) series).continueAfter(Math.min(highest, (long) Math.pow(10, digits) - 1));
                return null;
            });
        } catch (IdGenerationException e) {
            fleet.trace.add("  " + node + " throws: " + e.getMessage());
        }
    }

    void resumeUnasked(Instance node) {
        fleet.checkAll();
        node.tags.values().stream()
                .filter(tag -> !node.isClient() && node.setup.wrongTable() == null)
                .forEach(tag -> callEndpoint(node, tag));
        fleet.checkAll();
    }

    private boolean callEndpoint(Instance node, Tag tag) {
        Optional<Issue> highest = ownData(tag, fleet.today()).max(Comparator.comparingLong(Issue::number));
        if (tag.hasScopeFormats()) {
            // The endpoint takes no ID for such a tag, and asks for this instead.
            continueEveryCounter(node, tag);
            highest = Optional.empty();
        }
        if (highest.isPresent() && !highest.get().tag().format().equals(tag.format())) {
            // The endpoint takes an ID, and the commands a number.
            return false;
        }
        String id = highest.map(Issue::id).orElse(null);
        try {
            List<Resume.Result> results = new Resume(node.registry(), tag.name(), id, null).run(true);
            fleet.trace.add("  the operator calls idsresume with " + id + ": " + results);
            return true;
        } catch (IllegalArgumentException | IdGenerationException e) {
            fleet.trace.add("  idsresume refuses " + id + ": " + e.getMessage());
            return false;
        }
    }

    /** The row is lost if the first UPDATE finds none. */
    private boolean paste(Tag tag, String message, long n) {
        List<String> commands = COMMAND.matcher(message.replace("<N>", String.valueOf(n)))
                .results()
                .map(MatchResult::group)
                .toList();
        List<String> inserts = commands.stream()
                .filter(command -> command.startsWith("INSERT") && message.contains("row is lost"))
                .toList();
        List<String> others =
                commands.stream().filter(command -> !inserts.contains(command)).toList();
        if (others.isEmpty()) {
            return false;
        }
        int rows = run(others.get(0));
        if (rows == 0) {
            inserts.forEach(this::run);
        }
        if (message.contains("insert it again like the others") && rows < Tag.SHARDS) {
            fleet.stores.insertLostShard(tag);
            run(others.get(0));
        }
        others.stream().skip(1).forEach(this::run);
        return true;
    }

    private int run(String command) {
        fleet.trace.add("  the operator runs " + command);
        if (!command.matches("(SET|HSET|HDEL) .*")) {
            return fleet.stores.sql.update(command);
        }
        List<String> words = List.of(command.replace("\"", "").split(" ", -1));
        byte[][] arguments = words.stream()
                .skip(1)
                .map(word -> word.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        fleet.stores.redis.execute((RedisCallback<Object>) connection -> connection.execute(words.get(0), arguments));
        return 1;
    }
}
