package dev.idstarter.internal.actuate;

import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.tag.OpenTags;
import dev.idstarter.internal.engine.tag.TagStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Shows each tag as this process sees it. Plain maps read the same under every JSON library and naming strategy. */
@Endpoint(id = "ids")
public final class IdsEndpoint {

    private final OpenTags tags;

    public IdsEndpoint(OpenTags tags) {
        this.tags = tags;
    }

    @ReadOperation
    public Map<String, Object> ids() {
        Map<String, Object> byName = new LinkedHashMap<>();
        tags.statuses().forEach(status -> byName.put(status.tag(), describe(status)));
        return Map.of("tags", byName);
    }

    private static Map<String, Object> describe(TagStatus status) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("strategy", status.strategy());
        fields.put("store", status.store());
        fields.put("format", status.format());
        fields.put("state", Text.value(status.state()));
        if (status.period() != null) {
            fields.put("period", status.period().toString());
        }
        fields.put("issued", status.issued());
        fields.put("buffered", status.buffered());
        fields.put("rate", status.rate());
        fields.put("capacityUsed", status.capacityUsed());
        if (status.lastError() != null) {
            fields.put("lastError", status.lastError());
        }
        return fields;
    }
}
