package dev.idstarter.simulation;

import dev.idstarter.IdGenerationException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The second check: a person who knows only the configuration, the application's data and the text of each message must
 * arrive at a working tag. Where a message offers several ways, the history chooses.
 */
final class Operator {

    private static final int MOST_STEPS = 24;

    /** A refusal that comes again is met with another of the ways that it offers, until it has come this often. */
    private static final int MOST_VISITS = 3;

    /** The operator is so quick that a refill in the background can write its stop mark after the resume. */
    private static final int MOST_RESUMES = 2;

    private static final String PROPERTY = "id-starter\\.tags\\.[\\w-]+\\.";
    private static final String PLACE = "(?:tag )?'([\\w-]+)' (?:in|on) the (\\w+) store";
    /** A way out whose condition holds only if the same refusal has come before. */
    private static final String IN_TURN = " If that place names this one in turn.*";

    private static final Pattern NAME = Pattern.compile("[Tt]ag '([\\w-]+)'|id-starter\\.tags\\.([\\w-]+)");
    private static final Pattern WRONG_PLACE = Pattern.compile("pointed at the wrong place|copy the tag's rows");
    private static final Pattern IN_TWIN =
            Pattern.compile("the table " + Stores.TWIN + ".*Correct id-starter\\.jdbc\\.(\\w+)-table");
    private static final Pattern NEW_PLACE =
            Pattern.compile("(?:moved to|which is) " + PLACE + "(?=\\.$|.*in its new place\\.)");
    private static final Pattern OUTDATED = Pattern.compile("is in use with (?!the table)|has had the format");
    private static final Pattern RESUME_SOURCE =
            Pattern.compile("continues " + PLACE + ".*([Rr]esume (it|that tag) first|First finish that move)");

    /** The latest configuration, by slot. */
    final Map<Integer, Tag> configuration = new TreeMap<>();

    private final Fleet fleet;
    private final Recovery recovery;
    private final List<Advice> advice = new ArrayList<>();
    /** The refusals that the operator has met in the tasks that are not finished, so that a circle is noticed. */
    private final List<String> unsolved = new ArrayList<>();

    /** As {@link Instance.Setup#wrongTable}, for the nodes that the operator starts. */
    private String table;

    /** The versions of a tag that the store has turned down in those tasks, and that are not tried again. */
    private final Set<Tag> outdated = new HashSet<>();

    /** The slots whose series is to be continued after the next start. */
    private final Set<Integer> beginAnew = new HashSet<>();

    private int choice;
    private int inventions;

    /** Words of a message, and the tag after doing what they say; null if that is not possible. */
    private record Advice(Pattern words, BiFunction<Tag, MatchResult, Tag> edit) {}

    Operator(Fleet fleet) {
        this.fleet = fleet;
        this.recovery = new Recovery(fleet);
        on(
                "To go on from that counter, set " + PROPERTY
                        + "(?:moved-from\\.tag to '([\\w-]+)')?(?: and )?(?:moved-from\\.store to (\\w+))?",
                (tag, words) -> tag.continuing(new Place(
                        Objects.requireNonNullElse(words.group(2), tag.place().store()),
                        Objects.requireNonNullElse(words.group(1), tag.name()))));
        on("Restore (" + PROPERTY + "|that format|the width)", (tag, words) -> formerVersion(tag.place()));
        on("snowflake " + PLACE + ".*restore that name and store", (tag, words) -> formerVersion(placeIn(words)));
        on("end the new format with other text", (tag, words) -> tag.with("suffix", "-" + invention()));
        on("choose another prefix", (tag, words) -> withNewPrefix(tag));
        on(
                "new tag with another (name and )?prefix",
                (tag, words) -> withNewPrefix(withNewName(tag).continuing(null)));
        on(
                "a new name, and set its moved-from\\.tag",
                (tag, words) -> withNewName(tag).continuing(tag.place()));
        on("Continue under a new name|give the tag another name", (tag, words) -> withNewName(tag));
        on("Remove " + PROPERTY + "moved-from|list each counter once", (tag, words) -> tag.continuing(null));
        on("scope-formats to true", (tag, words) -> tag.with("formats", "yes"));
        on("Set " + PROPERTY + "strategy to ([\\w-]+)\\.", (tag, words) -> tag.with("strategy", words.group(1)));
        on("Make those equal", (tag, words) -> countingLikeItsSource(tag));
        on("no record of such a tag\\. Check the spelling", (tag, words) -> continuingWhatLastRan(tag));
        on(
                "moved to " + PLACE + ".*(Name its present place|name that place in)",
                (tag, words) -> tag.continuing(placeIn(words)));
        on("from " + PLACE + " is not finished.*names that place", (tag, words) -> tag.continuing(placeIn(words)));
        on(
                "moved to " + PLACE + ".*Configure the tag in its new place\\.",
                (tag, words) -> formerVersion(placeIn(words)));
        on("Configure the tag in its new place, which is " + PLACE, (tag, words) -> formerVersion(placeIn(words)));
        on(
                "Raise (the width (of \\S+ )?in )?" + PROPERTY + "(digits|format)|makes every ID longer",
                (tag, words) -> tag.with("digits", String.valueOf(tag.digits() + 1)));
        on("To go on above it, set " + PROPERTY + "start to (\\d+)", (tag, words) -> tag.with("start", words.group(1)));
        on(
                "moved-from\\.store set to none",
                (tag, words) -> choice % 8 == 7 || tag.isSnowflake() ? tag.declaredNew() : null);
    }

    private void on(String words, BiFunction<Tag, MatchResult, Tag> edit) {
        advice.add(new Advice(Pattern.compile(words), edit));
    }

    private static Place placeIn(MatchResult words) {
        return new Place(words.group(2), words.group(1));
    }

    /** Which of several ways to take from now on. */
    void prefer(int choice) {
        this.choice = choice;
    }

    boolean lists(String name) {
        return configuration.values().stream().anyMatch(tag -> tag.name().equals(name));
    }

    /** Until a node has started. */
    void deploy(boolean buffers) {
        follow(() -> start(buffers));
    }

    /** Until one node has issued an ID of each tag. */
    void mend() {
        follow(() -> {
            Instance node = fleet.running().stream()
                    .filter(other -> other.tags.equals(configuration)
                            && !other.isClient()
                            && Objects.equals(other.setup.wrongTable(), table))
                    .reduce((older, newer) -> newer)
                    .orElseGet(() -> start(false));
            for (int slot : configuration.keySet()) {
                issueOne(node, slot);
            }
        });
    }

    private void issueOne(Instance node, int slot) {
        if (beginAnew.remove(slot)) {
            recovery.continueEveryCounter(node, configuration.get(slot));
        }
        try {
            fleet.issue(node, slot, "MUM", fleet.today(), 1);
        } catch (IdGenerationException first) {
            // A person takes longer than verify-interval to arrive, and reads the latest message.
            fleet.checkAll();
            try {
                fleet.issue(node, slot, "MUM", fleet.today(), 1);
            } catch (IdGenerationException e) {
                throw new CallFailed(node, configuration.get(slot), e);
            }
        }
    }

    private Instance start(boolean buffers) {
        return fleet.start(configuration, new Instance.Setup(buffers, table, null), node -> {});
    }

    /** A running node has thrown. */
    private static final class CallFailed extends IdGenerationException {
        private static final long serialVersionUID = 1L;
        final transient Instance node;
        final transient Tag tag;

        CallFailed(Instance node, Tag tag, IdGenerationException failure) {
            super(failure.getMessage(), failure);
            this.node = node;
            this.tag = tag;
        }
    }

    private void follow(Runnable attempt) {
        int before = unsolved.size();
        try {
            followUntilItWorks(attempt);
        } finally {
            unsolved.subList(before, unsolved.size()).clear();
            if (before == 0) {
                outdated.clear();
            }
        }
    }

    private void followUntilItWorks(Runnable attempt) {
        while (!configuration.isEmpty()) {
            try {
                attempt.run();
                return;
            } catch (IdGenerationException e) {
                String message = e.getMessage();
                Object where = e instanceof CallFailed call ? call.node : "start";
                String refusal = where + " " + configuration + table + fleet.stores.hasTwinRows() + message;
                int visits = Collections.frequency(unsolved, refusal);
                if (visits == (e instanceof CallFailed ? MOST_RESUMES : MOST_VISITS) || unsolved.size() == MOST_STEPS) {
                    throw Fault.ofAdvice("Circle", message);
                }
                unsolved.add(refusal);
                if (!(mendsStore(message)
                        || (e instanceof CallFailed call && actOn(call))
                        || edit(visits == 0 ? message.replaceAll(IN_TURN, "") : message, choice + visits))) {
                    throw Fault.ofAdvice("No way on", message);
                }
            }
        }
    }

    private boolean mendsStore(String message) {
        if (WRONG_PLACE.matcher(message).find() && fleet.stores.hasTwinRows()) {
            fleet.stopAll(node -> true);
            fleet.trace.add("  the operator copies the rows from the other table");
            fleet.stores.takeOverTwinRows();
            return true;
        }
        Matcher inTwin = IN_TWIN.matcher(message);
        if (inTwin.find()) {
            // There are no rows to copy until the tag has been resumed in that table.
            table = inTwin.group(1);
            mend();
            table = null;
            return true;
        }
        Matcher source = RESUME_SOURCE.matcher(message);
        Tag former = source.find() ? formerVersion(placeIn(source)) : null;
        if (former != null) {
            resumeFormer(former);
        }
        return former != null;
    }

    /** Only a node that lists a tag can resume it or finish its move, so the former configuration runs once more. */
    private void resumeFormer(Tag former) {
        int slot = configuration.keySet().stream()
                .filter(key -> former.place().equals(configuration.get(key).movedFrom()))
                .findFirst()
                .orElseThrow();
        Map<Integer, Tag> wanted = Map.copyOf(configuration);
        configuration.clear();
        configuration.put(slot, former);
        deploy(false);
        mend();
        if (configuration.get(slot).place().equals(former.place())) {
            configuration.putAll(wanted);
        }
    }

    private boolean actOn(CallFailed call) {
        if (call.getMessage().contains("the restart begins new counters")) {
            beginAnew.add(slotIn(call.getMessage()));
        }
        if (Pattern.compile("Deploy the new configuration|Restart this node")
                .matcher(call.getMessage())
                .find()) {
            fleet.stop(call.node);
            return true;
        }
        boolean acted = continuesIfAsked(call.node, call.tag, "MUM", fleet.today(), call)
                || recovery.follow(call.node, call.tag, call.getMessage(), choice);
        if (call.getMessage().contains("Then restart this node")) {
            fleet.stop(call.node);
        }
        return acted;
    }

    /** Returns whether the message asks for {@code useFormat} or for {@code continueAfter} on this date, which has then been called. */
    boolean continuesIfAsked(Instance node, Tag tag, String scope, LocalDate day, IdGenerationException refusal) {
        if (refusal.getMessage().contains("call useFormat in that scope")) {
            fleet.tenants.choose(node, tag, scope, Step.parse("choose"));
            return true;
        }
        if (refusal.getMessage().contains("Choose a format with a wider")) {
            fleet.tenants.choose(node, tag, scope, Step.parse("choose digits=8"));
            return true;
        }
        boolean asked = refusal.getMessage().contains("Call continueAfter")
                || refusal.getMessage().contains("call continueAfter(");
        if (asked) {
            recovery.continueAfterOwnData(node, tag, scope, day);
        }
        return asked;
    }

    /** A call of idsresume for which nothing has asked. */
    void resumeUnasked(Instance node) {
        recovery.resumeUnasked(node);
    }

    private boolean edit(String message, int way) {
        Integer slot = slotIn(message);
        if (slot == null) {
            return false;
        }
        Tag tag = configuration.get(slot);
        if (OUTDATED.matcher(message).find()) {
            outdated.add(tag.continuing(null));
        }
        Matcher newPlace = NEW_PLACE.matcher(message);
        if (newPlace.find() && !newPlace.group(1).equals(tag.name()) && lists(newPlace.group(1))) {
            // The tag is configured there already.
            configuration.remove(slot);
            return true;
        }
        List<Tag> ways = new ArrayList<>();
        for (Advice one : advice) {
            Matcher words = one.words().matcher(message);
            Tag edited = words.find() ? one.edit().apply(tag, words) : null;
            if (edited != null && (edited.name().equals(tag.name()) || !lists(edited.name()))) {
                ways.add(edited);
            }
        }
        if (!ways.isEmpty()) {
            configuration.put(slot, ways.get(way % ways.size()));
        }
        return !ways.isEmpty();
    }

    private Integer slotIn(String message) {
        return NAME.matcher(message)
                .results()
                .map(name -> Objects.requireNonNullElse(name.group(1), name.group(2)))
                .flatMap(name -> configuration.keySet().stream()
                        .filter(slot -> configuration.get(slot).name().equals(name)))
                .findFirst()
                .orElse(null);
    }

    /** From version control: the latest version in that place that ran, or else that may have written; null if there is none. */
    private Tag formerVersion(Place place) {
        return Stream.concat(fleet.ledger.instances.stream(), fleet.ledger.admitted.stream())
                .filter(node -> node.wire.writes() > 0)
                .flatMap(node -> node.tags.values().stream())
                .filter(tag -> tag.place().equals(place) && !outdated.contains(tag.continuing(null)))
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    private Tag countingLikeItsSource(Tag tag) {
        Tag source = formerVersion(tag.movedFrom());
        return source == null || !source.isSeries()
                ? null
                : source.with("name", tag.name()).continuing(tag.movedFrom());
    }

    /** A deploy that was killed may have left no trace of the place that the next one names. */
    private Tag continuingWhatLastRan(Tag tag) {
        Place earlier = fleet.ledger.instances.stream()
                .flatMap(node -> node.tags.values().stream())
                .takeWhile(other -> !other.place().equals(tag.place()))
                .filter(other -> other.place().equals(tag.movedFrom()))
                .findFirst()
                .map(Tag::movedFrom)
                .orElse(null);
        return tag.continuing(earlier);
    }

    private Tag withNewName(Tag tag) {
        return tag.with("name", "fresh-" + invention());
    }

    private Tag withNewPrefix(Tag tag) {
        return tag.isSnowflake() ? null : tag.with("prefix", "N" + invention() + "-");
    }

    private String invention() {
        inventions++;
        return "" + (char) ('a' + inventions / 26 % 26) + (char) ('a' + inventions % 26);
    }
}
