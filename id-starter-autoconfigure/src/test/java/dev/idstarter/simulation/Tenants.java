package dev.idstarter.simulation;

import dev.idstarter.IdSeries;
import dev.idstarter.SeriesFormat;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;

/** The scopes that choose their own formats. A refusal must lead them to one that is accepted. */
final class Tenants {

    private final Fleet fleet;

    /** The step that has described each format. */
    private final Map<SeriesFormat, Step> described = new HashMap<>();

    private int inventions;

    Tenants(Fleet fleet) {
        this.fleet = fleet;
    }

    /** Chooses the step's format, or else one that does what the refusal says. */
    void choose(Instance node, Tag tag, String scope, Step format) {
        try {
            use(node, tag, scope, format);
        } catch (IllegalArgumentException refusal) {
            fleet.trace.add("  " + node + " refuses: " + refusal.getMessage());
            Step changed = refusal.getMessage().contains("Raise the width")
                    ? format.with("digits", "9")
                    : format.with("digits", "9").with("prefix", "T" + ++inventions + "-");
            if (changed.equals(format) || format.text("prefix", "").startsWith("T")) {
                throw Fault.ofAdvice("Circle", refusal.getMessage());
            }
            choose(node, tag, scope, changed);
        }
    }

    private void use(Instance node, Tag tag, String scope, Step step) {
        SeriesFormat format = tag.chosenBy(step).asSeriesFormat();
        described.put(format, step);
        node.use(tag, scope, fleet.today(), series -> {
            ((IdSeries) series).useFormat(format);
            return null;
        });
        fleet.trace.add("  " + scope + " has chosen " + format);
        fleet.ledger.chose(scope);
    }

    /** The tag with the format that the scope has now. */
    Tag inFormatOf(Instance node, Tag tag, String scope, LocalDate day) {
        if (!tag.hasScopeFormats() || described.isEmpty()) {
            return tag;
        }
        Step step = described.get(node.use(tag, scope, day, series -> ((IdSeries) series).currentFormat()));
        return step == null ? tag : tag.chosenBy(step);
    }
}
