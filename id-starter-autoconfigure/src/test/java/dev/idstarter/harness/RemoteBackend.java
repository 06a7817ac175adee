package dev.idstarter.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Clock;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.regex.Pattern;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.core.env.MapPropertySource;

/** Each node is a client with a server of its own, which gets the tags' formats and holds no numbers itself. */
public final class RemoteBackend extends Backend {

    private static final Pattern OF_CLIENT = Pattern.compile("(?!id-starter.tags).*|.*](\\.(step|headroom|ordering))?");
    private static final Pattern TAG = Pattern.compile("id-starter\\.tags\\[(.*)]");

    private final Backend store;
    private final Deque<RangeServer> servers = new ConcurrentLinkedDeque<>();

    public RemoteBackend(Backend store) {
        this.store = store;
    }

    @Override
    protected Node.Builder wire(Node.Builder node) {
        return node.beforeRefresh(context -> {
            Map<String, Object> client = ((MapPropertySource)
                            context.getEnvironment().getPropertySources().get("test"))
                    .getSource();
            Node.Builder server = store.node();
            for (var property : new LinkedHashMap<>(client).entrySet()) {
                server.with(property.getKey().substring("id-starter.".length()) + "=" + property.getValue());
                if (!OF_CLIENT.matcher(property.getKey()).matches()) {
                    client.remove(property.getKey());
                } else if (TAG.matcher(property.getKey()).matches()) {
                    client.put(property.getKey() + ".store", "remote");
                    server.with(property.getKey().substring("id-starter.".length()) + ".max-buffer=0");
                }
            }
            server.clock((Clock) ((AbstractBeanDefinition) context.getBeanDefinition("clock"))
                    .getInstanceSupplier()
                    .get());
            RangeServer started = new RangeServer(server.start());
            servers.add(started);
            client.put("id-starter.remote.urls", started.url());
        });
    }

    @Override
    public Long counter(String name) {
        return store.counter(name);
    }

    @Override
    public void setCounter(String name, long value) {
        store.setCounter(name, value);
    }

    @Override
    public void deleteCounter(String name) {
        store.deleteCounter(name);
    }

    @Override
    public String state(String tag, String field) {
        return store.state(tag, field);
    }

    @Override
    public void setState(String tag, String field, Object value) {
        store.setState(tag, field, value);
    }

    @Override
    public void deleteState(String tag) {
        store.deleteState(tag);
    }

    /** A client's message points to its server, which has the commands. */
    @Override
    protected void runSteps(String message, long n) {
        assertThat(message).contains("servers").doesNotContain("UPDATE");
        String tag = message.split("'", 3)[1];
        store.resume(catchThrowable(servers.getLast().node.tag(tag)::nextLong).getMessage(), n);
    }

    @Override
    public void close() {
        super.close();
        servers.forEach(RangeServer::close);
        store.close();
    }
}
