package dev.rejob.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Ends each new pod of a namespace at once, for clients that wait, and counts them. One whose image has "bad" in it fails. */
public final class BusyKubelet implements AutoCloseable {
    private static final String FAILURE = "column \"email\" already exists";

    private final List<JsonNode> pods = new CopyOnWriteArrayList<>();
    private final Stream<JsonNode> events;
    private volatile boolean closed;

    public BusyKubelet(Namespace namespace) {
        events = namespace
                .api()
                .within(Duration.ofHours(1))
                .watch(namespace.path("pods") + "?watch=true&resourceVersion=0");
        Children.daemon(() -> {
                    try {
                        events.filter(event -> event.path("type").asText().equals("ADDED"))
                                .map(event -> event.path("object"))
                                .filter(pod -> pod.at("/status/phase").asText().equals("Pending"))
                                .filter(pod -> pod.at("/metadata/labels").has("job-name")
                                        || pod.at("/metadata/ownerReferences/0/kind")
                                                .asText()
                                                .equals("Job"))
                                .forEach(pod -> {
                                    String image =
                                            pod.at("/spec/containers/0/image").asText();
                                    pods.add(pod);
                                    boolean bad = image.contains("bad");
                                    namespace.kubelet().exitPod(pod, bad ? 3 : 0, bad ? FAILURE : "");
                                });
                    } catch (UncheckedIOException e) {
                        if (!closed) {
                            throw e;
                        }
                    }
                })
                .start();
    }

    /** The image of each pod so far. */
    public List<String> ran() {
        return pods.stream()
                .map(pod -> pod.at("/spec/containers/0/image").asText())
                .toList();
    }

    public List<JsonNode> pods() {
        return List.copyOf(pods);
    }

    @Override
    public void close() {
        closed = true;
        events.close();
    }
}
