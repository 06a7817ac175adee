package dev.idstarter.internal.remote;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The checked addresses of the servers, and the headers that each request carries. */
public record RemoteSettings(List<URI> urls, Map<String, String> headers) {

    /** No refusal shows a header's value, or a URL that may hold a password. */
    public static RemoteSettings of(List<String> urls, Map<String, String> headers) {
        List<URI> servers = new ArrayList<>();
        for (int i = 0; i < urls.size(); i++) {
            if (!urls.get(i).isBlank()) {
                servers.add(url(i, urls.get(i).strip()));
            }
        }
        Map<String, String> checked = new LinkedHashMap<>();
        // Boot reads the variable ..._X_API_KEY as x.api.key.
        headers.forEach((name, value) -> checked.put(name.replace('.', '-'), value.strip()));
        checked.forEach(RemoteSettings::requireSendable);
        return new RemoteSettings(servers.stream().distinct().toList(), checked);
    }

    private static URI url(int index, String written) {
        try {
            URI url = new URI(written.replaceFirst("(" + RangeResponse.ROUTE + ")?/*$", ""));
            if (String.valueOf(url.getScheme()).matches("(?i)https?")
                    && url.getHost() != null
                    && url.getRawUserInfo() == null
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Its message would show the URL.
        }
        throw new SetupException(
                "id-starter.remote.urls[" + index + "] is not the plain address of a server.",
                "Write it as https://host:port, with the context path if there is one. Leave out a user, a query, and"
                        + " underscores in the host; put credentials into id-starter.remote.headers.");
    }

    private static void requireSendable(String name, String value) {
        try {
            if (!value.isEmpty() && !value.contains("${")) {
                HttpRequest.newBuilder().header(name, value);
                return;
            }
        } catch (IllegalArgumentException e) {
            // Its message would show the value.
        }
        throw new SetupException(
                "The header " + quote(name) + " in id-starter.remote.headers can't be sent.",
                "Check that a client may set it, and that its value is one line that is not empty and has no"
                        + " unresolved placeholder.");
    }

    /** Without the headers' values. */
    @Override
    public String toString() {
        return "RemoteSettings" + urls;
    }
}
