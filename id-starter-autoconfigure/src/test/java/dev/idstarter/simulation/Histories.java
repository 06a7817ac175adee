package dev.idstarter.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Draws a history from a seed. Each history first draws the few kinds of event, edits and values that it will use, since
 * a fault needs the same two or three features to meet again and again, and a uniform mix rarely does that.
 */
final class Histories {

    private static final List<String> NAMES = List.of("order", "sales", "trade", "deal");
    private static final List<String> DATED = List.of(
            "{yyyyMMdd}#",
            "{yyyyMMdd}#",
            "{yyMMdd}#",
            "{yyyyMM}#",
            "{yyyy}#",
            "{yyyy}-#",
            "{yyyy}/#",
            "#/{yyyy}",
            "{yyyy}/{branch}/#",
            "{yyyy}/{branch}/#");

    private static final List<String> CHOSEN = List.of(
            "#",
            "{branch}/#",
            "{yyyy}-#",
            "{yyyy}#",
            "{yyyyMM}#",
            "{yyyyMMdd}#",
            "{yyyy}/{branch}/#",
            "{fiscal:yyyy}-#",
            "{fiscal:yyyy}/{branch}/#");

    private final SplittableRandom random;
    private final List<String> lines = new ArrayList<>();
    private final List<String> strategies;
    private final List<String> bodies;
    private final List<String> prefixes;
    private final List<Supplier<String>> edits;
    private final List<Runnable> events;
    private final double rolling;
    private final double buffers;
    private final double interruptions;
    private final double secondTag;
    private final double midnights;
    private final double lateDocuments;
    private final double returns;
    private final double labels;

    /** The bodies that scopes choose; empty if the history has no scope-formats. */
    private final List<String> chosen = new ArrayList<>();

    /** The days on which something has happened, counted from the first. */
    private final List<Integer> pastDays = new ArrayList<>(List.of(-1));

    private int today;
    private int renames;
    private int rewordings;
    private int latestDeploy = 1;

    private Histories(long seed) {
        random = new SplittableRandom(seed);
        strategies = some(
                2,
                List.of("segment", "segment", "segment", "series", "series", "gapless", "sharded-step", "snowflake"));
        bodies = new ArrayList<>(some(2, DATED));
        if (chance(0.7)) {
            bodies.add(chance(0.6) ? 0 : 1, pick("#", "#", "#", "{branch}/#"));
        }
        prefixes = some(3, List.of("SO", "SO", "SO", "ORD", "ORD", "", "SO0", "SO2060"));
        edits = new ArrayList<>(some(
                3,
                List.of(
                        this::rename,
                        this::rename,
                        this::otherStore,
                        this::otherStore,
                        () -> " back" + moved(),
                        () -> " back" + moved(),
                        () -> rename() + format(),
                        this::renameAndReword,
                        this::renameAndReword,
                        this::renameAndReword,
                        () -> rename() + " strategy=" + pick(strategies),
                        () -> " strategy=" + pick(strategies),
                        this::prefix,
                        this::format,
                        () -> " tidy")));
        events = new ArrayList<>(some(
                4,
                List.of(
                        this::days,
                        this::start,
                        this::stop,
                        this::check,
                        this::client,
                        this::restore,
                        this::restore,
                        this::rollBack,
                        this::delete,
                        () -> add("resume" + node()),
                        () -> add("mend" + choice()))));
        events.addAll(List.of(this::deploy, this::deploy, this::deploy, this::issue));
        rolling = pick(List.of(0.0, 0.5, 1.0));
        buffers = pick(List.of(0.0, 0.0, 0.6));
        interruptions = pick(List.of(0.0, 0.0, 0.4));
        secondTag = pick(List.of(0.0, 0.0, 0.4));
        midnights = pick(List.of(0.0, 0.7));
        lateDocuments = strategies.contains("series") || strategies.contains("gapless") ? 0.7 : 0;
        returns = pick(List.of(0.0, 0.15, 0.4));
        labels = pick(List.of(0.0, 0.0, 0.8));
        if (secondTag > 0) {
            edits.addAll(List.of(this::prefix, this::prefix));
        }
        if (lateDocuments > 0 && chance(0.4)) {
            bodies.add(0, pick("{branch}/#", "{yyyy}/{branch}/#", "{yyyy}/{branch}/#"));
            chosen.addAll(some(4, CHOSEN));
            events.addAll(List.of(this::choose, this::choose, this::choose, this::days));
            edits.add(() -> " formats=" + pick("yes", "yes", "no"));
        }
    }

    static List<Step> of(long seed) {
        return new Histories(seed).draw();
    }

    private List<Step> draw() {
        add("deploy" + wholeTag() + maybe(0.2, " store=redis") + maybe(0.3, " short") + maybe(buffers, " buffers"));
        add("issue" + count());
        for (int left = random.nextInt(4, 11); left > 0; left--) {
            pick(events).run();
        }
        issue();
        add("mend" + choice());
        issue();
        if (chance(0.5)) {
            lines.add(chance(0.7) ? 0 : random.nextInt(lines.size()), "annotate");
        }
        return lines.stream().map(Step::parse).toList();
    }

    private String wholeTag() {
        return " strategy=" + pick(strategies) + " prefix=" + prefixes.get(0) + " body=" + bodies.get(0)
                + maybe(chosen.isEmpty() ? 0 : 0.8, " formats");
    }

    private void choose() {
        String scope = maybe(0.2, " scope=DEL");
        add("choose" + maybe(0.3, node()) + scope + " prefix=" + pick(prefixes) + " body=" + pick(chosen)
                + maybe(0.2, " digits=5") + " fiscal=" + pick("1", "2", "4"));
        if (chance(0.9)) {
            add("issue" + scope + count());
        }
        if (chance(0.5)) {
            issue();
        }
    }

    private void deploy() {
        if (chance(midnights)) {
            days();
        }
        latestDeploy = lines.size();
        boolean second = chance(secondTag);
        String edit = second && chance(0.6)
                ? wholeTag()
                : chance(secondTag / 3)
                        ? " retire"
                        : chance(returns) ? " back" + moved() : pick(edits).get();
        add("deploy" + (second ? " slot=1" : "") + edit + maybe(rolling, " rolling") + maybe(buffers, " buffers")
                + interruption() + maybe(0.02, " table") + choice());
        if (chance(0.85)) {
            add("issue" + (second ? " slot=1" : "") + count());
        }
        if (chance(0.6)) {
            issue();
        }
        if (chance(lateDocuments)) {
            pastDays.stream()
                    .skip(Math.max(0, pastDays.size() - 2))
                    .forEach(day -> add("issue day=" + (day - today) + count()));
        }
    }

    private String otherStore() {
        return " store=other" + moved();
    }

    private String rename() {
        String name = chance(0.7) ? NAMES.get(++renames % NAMES.size()) : pick(NAMES);
        return " name=" + (chance(0.03) ? "Order" : name) + moved();
    }

    private String renameAndReword() {
        return rename() + " body=" + bodies.get(++rewordings % bodies.size());
    }

    private String prefix() {
        return " prefix=" + (chance(0.5) ? pick(prefixes) : pick("ORD", "INV"));
    }

    private String moved() {
        return maybe(0.8, " moved");
    }

    private String format() {
        return switch (random.nextInt(6)) {
            case 0 -> " prefix=" + pick(prefixes) + " digits=" + random.nextInt(4, 7);
            case 1 -> " digits=" + random.nextInt(4, 7);
            case 2 -> " reset=" + pick("never", "yearly", "monthly", "daily");
            case 3 -> " check=" + pick("yes", "yes", "no");
            default -> " body=" + pick(bodies);
        };
    }

    private String interruption() {
        if (!chance(interruptions)) {
            return "";
        }
        int calls = random.nextInt(1, 25);
        return chance(0.5)
                ? " kill=" + calls
                : " pause=" + calls + " during="
                        + pick(
                                "start;issue,n=3",
                                "start,version=1;issue,n=3",
                                "issue,n=3",
                                "days;issue,n=3",
                                "start;issue,n=3;deploy,back,moved,rolling;issue,n=3");
    }

    private void issue() {
        add("issue" + maybe(0.5, node()) + maybe(secondTag, " slot=1") + count() + document());
    }

    private String count() {
        // Sixty is more than the margin of a resume.
        return chance(0.04) ? " n=60" : " n=" + pick(List.of(1, 2, 3, 12)) + maybe(0.2, " singly");
    }

    private String document() {
        return maybe(0.3, " scope=DEL") + maybe(0.5, " day=" + (chance(0.1) ? 1 : pick(pastDays) - today));
    }

    private void days() {
        int days = pick(List.of(1, 1, 2, 2, 3, 35, 366));
        pastDays.add(today);
        today += days;
        add("days n=" + days);
        if (chance(0.5)) {
            issue();
        }
    }

    private void start() {
        add("start version=" + random.nextInt(3) + maybe(buffers, " buffers") + maybe(0.25, " table") + interruption());
        add("issue" + count());
    }

    private void stop() {
        add("stop" + maybe(0.5, node()) + maybe(0.5, " kill"));
    }

    private void check() {
        add("check" + maybe(0.5, node()));
    }

    private void client() {
        add("client" + maybe(buffers, " buffers"));
        add("issue" + count());
    }

    /** Mostly with a backup, from just before the latest deploy or from any earlier point. */
    private void restore() {
        String store = maybe(0.3, " store=redis");
        if (chance(0.85)) {
            lines.add(chance(0.5) ? latestDeploy : random.nextInt(1, lines.size() + 1), "backup" + store);
        }
        loss("restore" + store + maybe(0.5, " keep-rows"));
    }

    /** A deploy is taken back, with a backup from just before it. */
    private void rollBack() {
        add("backup");
        deploy();
        add("restore" + maybe(0.5, " keep-rows"));
        if (chance(labels)) {
            add("label");
        }
        add("start version=1" + maybe(buffers, " buffers"));
        add("issue n=12");
    }

    private void delete() {
        loss("delete what=" + pick("row", "row", "table", "table", "record", chosen.isEmpty() ? "record" : "format")
                + maybe(secondTag, " slot=1") + document());
    }

    private void loss(String line) {
        boolean down = chance(0.35);
        if (down) {
            add("stop");
        }
        add(line);
        if (!down && chance(0.7)) {
            check();
        }
        boolean labelled = chance(labels);
        if (labelled) {
            add("label");
        }
        if (down || labelled || chance(0.5)) {
            add("start version=" + pick(List.of(0, 0, 1, 1, 2)) + maybe(buffers, " buffers") + interruption());
        }
        if (chance(0.3)) {
            deploy();
        }
        add("issue n=12");
        issue();
        if (chance(0.5)) {
            add("mend" + choice());
        }
    }

    private String node() {
        return " node=" + random.nextInt(4);
    }

    private String choice() {
        return " choice=" + random.nextInt(24);
    }

    private void add(String line) {
        lines.add(line);
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    private String maybe(double probability, String option) {
        return chance(probability) ? option : "";
    }

    private String pick(String... values) {
        return pick(List.of(values));
    }

    private <T> T pick(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }

    private <T> List<T> some(int most, List<T> values) {
        return Stream.generate(() -> pick(values))
                .limit(random.nextInt((most + 1) / 2, most + 1))
                .toList();
    }
}
