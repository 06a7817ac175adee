package dev.idstarter.simulation;

import dev.idstarter.SeriesFormat;
import java.time.LocalDate;
import java.time.Month;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One tag as its user has configured it. A setting that doesn't suit the strategy or the template is left out of the
 * properties, so that any mix of settings is a valid configuration.
 *
 * @param movedFrom null if it continues no tag
 */
record Tag(Map<String, String> settings, Place movedFrom) {

    static final int SHARDS = 2;
    static final Tag FIRST = new Tag(
            Map.of(
                    "name", "order",
                    "store", "jdbc",
                    "strategy", "segment",
                    "prefix", "SO",
                    "body", "#",
                    "digits", "4"),
            null);

    /** The options of a step that are settings. In the body, {@code #} stands for the number. The store may be {@code other}. */
    private static final Set<String> SETTINGS =
            Set.of("name", "store", "strategy", "prefix", "body", "digits", "reset", "check", "short", "formats");

    private static final List<String> RESETS = List.of("never", "yearly", "monthly", "daily");
    private static final Pattern SHORT_FORM = Pattern.compile("(?:\\{(\\w+)})?#");

    /** In another place it continues this tag only if the step says {@code moved}. */
    Tag changedBy(Step step) {
        Tag changed = without("start");
        for (String setting : SETTINGS) {
            changed = step.has(setting) ? changed.with(setting, step.text(setting, "")) : changed;
        }
        if (step.text("store", "").equals("other")) {
            changed = changed.with("store", settings.get("store").equals("jdbc") ? "redis" : "jdbc");
        }
        return changed.place().equals(place()) ? changed : changed.continuing(step.has("moved") ? place() : null);
    }

    /** The tag as a scope has it that has chosen the step's format. A reset that the application has lengthened stays. */
    Tag chosenBy(Step step) {
        Tag chosen = without("suffix")
                .with("prefix", step.text("prefix", "SO"))
                .with("body", step.text("body", "#"))
                .with("digits", step.text("digits", "4"))
                .with("reset", reset().equals(without("reset").reset()) ? "daily" : reset());
        chosen = chosen.with("fiscal", chosen.body().contains("fiscal") ? step.text("fiscal", "4") : "1");
        boolean samePeriods =
                chosen.reset().equals(reset()) && (!reset().equals("yearly") || chosen.fiscal() == Month.JANUARY);
        return chosen.with(
                "chosen",
                samePeriods ? "" : "~" + chosen.reset().toUpperCase(Locale.ROOT).charAt(0));
    }

    boolean isChosen() {
        return settings.containsKey("chosen");
    }

    SeriesFormat asSeriesFormat() {
        return SeriesFormat.of(template()).fiscalYearStarts(fiscal());
    }

    private Month fiscal() {
        return Month.of(Integer.parseInt(settings.getOrDefault("fiscal", "1")));
    }

    boolean hasScopeFormats() {
        return isScoped() && settings.getOrDefault("formats", "no").equals("yes");
    }

    /** A chosen format with other periods than its tag's has counters of its own. */
    Counter counter(String scope, LocalDate day) {
        return new Counter(place(), isScoped() ? scope + settings.getOrDefault("chosen", "") : "", periodOf(day));
    }

    Tag with(String setting, String value) {
        Map<String, String> changed = new TreeMap<>(settings);
        changed.put(setting, value);
        return new Tag(changed, movedFrom);
    }

    private Tag without(String setting) {
        Map<String, String> changed = new TreeMap<>(settings);
        changed.remove(setting);
        return new Tag(changed, movedFrom);
    }

    Tag continuing(Place former) {
        return new Tag(without("new").settings, former);
    }

    Tag declaredNew() {
        return continuing(null).with("new", "yes");
    }

    boolean isDeclaredNew() {
        return settings.containsKey("new");
    }

    String name() {
        return settings.get("name");
    }

    Place place() {
        return new Place(isSegment() || isSnowflake() ? settings.get("store") : "jdbc", name());
    }

    /** One of the four strategies, or {@code gapless}. */
    String strategy() {
        return settings.get("strategy");
    }

    boolean isSegment() {
        return strategy().equals("segment");
    }

    boolean isSnowflake() {
        return strategy().equals("snowflake");
    }

    boolean isGapless() {
        return strategy().equals("gapless");
    }

    boolean isSeries() {
        return isGapless() || strategy().equals("series");
    }

    boolean isScoped() {
        return isChosen() || body().contains("{branch}");
    }

    String prefix() {
        return isSnowflake() ? "" : settings.get("prefix");
    }

    int digits() {
        return Integer.parseInt(settings.get("digits"));
    }

    private String body() {
        return isSnowflake()
                ? "#"
                : isSeries() ? settings.get("body") : settings.get("body").replace("{branch}/", "");
    }

    /** All that decides how a number is printed. */
    String format() {
        return isSnowflake()
                ? "snowflake"
                : template()
                        + (hasCheckDigit() ? " luhn" : "")
                        + (fiscal() == Month.JANUARY ? "" : " from " + fiscal());
    }

    private String template() {
        return prefix() + body().replace("#", "{number:" + digits() + "}") + settings.getOrDefault("suffix", "");
    }

    private boolean hasCheckDigit() {
        return settings.getOrDefault("check", "no").equals("yes");
    }

    /** Whether its IDs are nothing but digits, and no snowflake keys. */
    boolean isBareNumber() {
        return !isSnowflake()
                && prefix().isEmpty()
                && !settings.containsKey("suffix")
                && SHORT_FORM.matcher(body()).matches();
    }

    private String reset() {
        int finest = body().contains("dd") ? 3 : body().contains("MM") ? 2 : body().contains("yy") ? 1 : 0;
        return RESETS.get(Math.min(finest, RESETS.indexOf(settings.getOrDefault("reset", "daily"))));
    }

    LocalDate periodOf(LocalDate day) {
        return switch (reset()) {
            case "daily" -> day;
            case "monthly" -> day.withDayOfMonth(1);
            case "yearly" ->
                day.minusMonths(fiscal().getValue() - 1L).withDayOfYear(1).with(fiscal());
            default -> LocalDate.EPOCH;
        };
    }

    /** The properties under {@code id-starter.tags.<name>}. */
    Map<String, String> properties() {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("strategy", isGapless() ? "series" : strategy());
        properties.put("store", place().store());
        if (isSnowflake()) {
            // So few sequence bits that two nodes with one worker number make equal keys at once.
            properties.putAll(Map.of("worker-bits", "6", "sequence-bits", "1"));
        } else {
            properties.putAll(formatProperties());
        }
        if (strategy().equals("sharded-step")) {
            properties.put("shards", String.valueOf(SHARDS));
        }
        if (isGapless()) {
            properties.put("gapless", "true");
        }
        if (isDeclaredNew()) {
            properties.put("moved-from.store", "none");
        } else if (movedFrom != null) {
            properties.putAll(Map.of("moved-from.store", movedFrom.store(), "moved-from.tag", movedFrom.name()));
        }
        return properties;
    }

    private Map<String, String> formatProperties() {
        Map<String, String> properties = new LinkedHashMap<>();
        Matcher shortForm = SHORT_FORM.matcher(body());
        if (settings.containsKey("short") && !settings.containsKey("suffix") && shortForm.matches()) {
            properties.put("prefix", prefix());
            properties.put("date-pattern", shortForm.group(1) == null ? "none" : shortForm.group(1));
            properties.put("digits", String.valueOf(digits()));
        } else {
            properties.put("format", template());
        }
        if (settings.containsKey("reset")) {
            properties.put("reset", reset());
        }
        if (hasCheckDigit()) {
            properties.put("check-digit", "luhn");
        }
        if (isScoped()) {
            properties.put("scope", "branch");
        }
        if (hasScopeFormats()) {
            properties.put("scope-formats", "true");
        }
        if (settings.containsKey("start")) {
            properties.put("start", settings.get("start"));
        }
        return properties;
    }

    @Override
    public String toString() {
        return place() + " " + strategy() + " " + format() + " " + reset()
                + (isChosen() ? " chosen" : hasScopeFormats() ? " scope-formats" : "")
                + (settings.containsKey("start") ? " start " + settings.get("start") : "")
                + (isDeclaredNew() ? " from none" : movedFrom == null ? "" : " from " + movedFrom);
    }
}
