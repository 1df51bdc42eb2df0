package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Kubelet;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A namespace of a test's own, and what the scenarios do in it. */
final class Site {
    private static final Pattern PASSING =
            Pattern.compile("has not yet seen the Job|Another request is replacing|too many changes");

    final Namespace namespace;
    final Kubelet kubelet;
    private final String firstVersion;

    Site(Namespace namespace) {
        this.namespace = namespace;
        this.kubelet = namespace.kubelet();
        this.firstVersion = namespace
                .api()
                .get(namespace.jobsPath())
                .orThrow()
                .at("/metadata/resourceVersion")
                .asText();
    }

    Site() {
        this(Sandbox.shared().namespace());
    }

    /** With the manifest installed, and its Job Complete. */
    static Site completed(Client client, JobBuilder manifest) {
        return new Site().complete(client, manifest);
    }

    Site complete(Client client, JobBuilder manifest) {
        client.install(namespace, manifest);
        kubelet.succeed(manifest.document().name());
        return this;
    }

    /** With the manifest installed, and its pod waiting for a node: not running, and a second quicker than Complete. */
    Site queue(Client client, JobBuilder manifest) {
        client.install(namespace, manifest);
        Wait.until("the Job to start", () -> !job().awaitsController());
        return this;
    }

    /** The same, by the request that a first {@code kubectl apply} sends, which spares a process. */
    Site queue(JobBuilder manifest) {
        JobBuilder applied = manifest.edit(job ->
                job.withObject("/metadata").put("namespace", namespace.name()).withObject("/annotations"));
        JobBuilder sent = applied.edit(job -> job.withObject("/metadata/annotations")
                .put("kubectl.kubernetes.io/last-applied-configuration", applied.json() + "\n"));
        namespace
                .api()
                .post(namespace.jobsPath() + "?fieldManager=kubectl-client-side-apply", sent.json())
                .orThrow();
        Wait.until("the Job to start", () -> !job().awaitsController());
        return this;
    }

    Result deploy(Client client, JobBuilder manifest, String... flags) {
        if (client == Client.REPLACE || client == Client.HELM_3_FORCE) {
            // A PUT conflicts with the first status that the Job controller writes.
            Wait.until("the Job to start", () -> !job().awaitsController());
        }
        return client.deploy(namespace, manifest, flags);
    }

    Result apply(JobBuilder manifest, String... flags) {
        return deploy(Client.APPLY, manifest, flags);
    }

    Response setImage(String image) {
        return patch(Api.STRATEGIC_PATCH, imagePatch(image));
    }

    static String imagePatch(String image) {
        return "{spec: {template: {spec: {containers: [{name: main, image: '" + image + "'}]}}}}";
    }

    /** A slow machine can make Rejob send any request away for a moment. As client-go does, this one comes back. */
    Response patch(String type, String yaml) {
        return Wait.forValue(
                "an answer that does not ask for a retry",
                () -> Optional.of(patchOnce(type, yaml))
                        .filter(answer -> answer.status() != 429
                                || !PASSING.matcher(answer.message()).find()));
    }

    Response patchOnce(String type, String yaml) {
        return namespace
                .api()
                .patch(
                        namespace.jobPath(JobBuilder.NAME),
                        type,
                        Trees.yaml("it: " + yaml).get("it"));
    }

    Job job() {
        return new Job(namespace.job(JobBuilder.NAME));
    }

    JsonNode container() {
        return job().podSpec().at("/containers/0");
    }

    String image() {
        return container().path("image").asText();
    }

    /** How many Jobs have ever been created here. */
    long runs() {
        return imagesRun().size();
    }

    /**
     * The image of each Job that has ever been created here. The watch replays the namespace's history up to a Job that
     * is created now as an end mark, so the list misses nothing.
     */
    List<String> imagesRun() {
        String mark = "mark-" + UUID.randomUUID();
        namespace
                .api()
                .post(
                        namespace.jobsPath(),
                        JobBuilder.job()
                                .metadata("{name: " + mark + "}")
                                .spec("{suspend: true}")
                                .json())
                .orThrow();
        try (Stream<JsonNode> history =
                namespace.api().watch(namespace.jobsPath() + "?watch=true&resourceVersion=" + firstVersion)) {
            return history.filter(event -> event.path("type").asText().equals("ADDED"))
                    .map(event -> new Job((ObjectNode) event.path("object")))
                    .takeWhile(job -> !job.name().equals(mark))
                    .filter(job -> !job.name().startsWith("mark-"))
                    .map(job -> job.podSpec().at("/containers/0/image").asText())
                    .toList();
        } finally {
            namespace.api().delete(namespace.jobPath(mark));
        }
    }

    /** A change of the image gets 403 with these words, and leaves the Job and no record. */
    void assertRefused(String... says) {
        String uid = job().uid();

        Response response = setImage("shop:2");

        assertThat(response.status()).as(response.text()).isEqualTo(403);
        assertThat(response.message()).contains(says).contains("shop:1 -> shop:2");
        assertThat(job().uid()).isEqualTo(uid);
        assertThat(records()).isEmpty();
    }

    String awaitEvent(String reason) {
        return Wait.forValue("an Event " + reason, () -> events(reason).findFirst());
    }

    Stream<String> events(String reason) {
        return namespace.events(JobBuilder.NAME).stream()
                .filter(event -> event.path("reason").asText().equals(reason))
                .map(event -> event.path("message").asText());
    }

    /** The Secrets in Rejob's namespace that record swaps in this one. */
    List<JsonNode> records() {
        return namespace
                .api()
                .list("/api/v1/namespaces/" + Sandbox.NAMESPACE + "/secrets?labelSelector=rejob.dev/job%3D"
                        + Digest.of(namespace.name() + "/" + JobBuilder.NAME));
    }

    /** Runs the command that follows the label in a message, as if pasted into a shell. */
    void paste(String message, String label) {
        String line = message.lines()
                .filter(text -> text.startsWith(label))
                .findFirst()
                .orElseThrow(() -> new AssertionError(message));
        namespace.cluster().shell().ok(line.substring(label.length()).strip());
    }
}
