package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.admission.wire.Decider;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Keys;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody gains a right through Rejob. */
class TrustIT {
    private final Sandbox sandbox = Sandbox.shared();
    private final Site site = new Site().queue(JobBuilder.job("recreate"));

    private Site userWith(String rules) {
        return userWith("limited", rules);
    }

    private Site userWith(String user, String rules) {
        site.namespace.apply(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: limited}, rules: [" + rules
                        + "]}");
        site.namespace.kubectl().ok("create", "rolebinding", "limited", "--role=limited", "--user=" + user);
        site.namespace
                .kubectl()
                .ok("create", "rolebinding", "view", "--clusterrole=system:aggregate-to-view", "--user=" + user);
        Namespace asUser = site.namespace.as(user);
        Wait.until(
                "the role to count", () -> asUser.api().get(asUser.jobsPath()).succeeded());
        return new Site(asUser);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{apiGroups: [batch], resources: [jobs], verbs: [patch, create]} | delete",
                "{apiGroups: [batch], resources: [jobs], verbs: [patch, delete]} | create",
                "{apiGroups: [batch], resources: [jobs], resourceNames: [migrate], verbs: ['*']} | create"
            })
    void aSwapTakesBothRights(String rules, String missing) {
        Response response = userWith(rules).setImage("shop:2");

        assertThat(response.status()).isEqualTo(403);
        assertThat(response.message()).contains("the right to " + missing + " it, which user \"limited\" lacks");
        assertThat(site.runs()).isEqualTo(1);
    }

    @Test
    void aUserWithBothRightsNeedsNoOthers() {
        assertThat(userWith("{apiGroups: [batch], resources: [jobs], verbs: [patch, create, delete]}")
                        .setImage("shop:2")
                        .status())
                .isEqualTo(200);
        assertThat(site.runs()).isEqualTo(2);
    }

    @Test
    void aUserWhoMayOnlyPatchCausesNoSwapWithAnyAnnotation() {
        Site patcher = userWith("{apiGroups: [batch], resources: [jobs], verbs: [patch]}");
        site.kubelet.run(JobBuilder.NAME);
        Job live = site.job();
        String edit = Diff.between(
                        live, new JobBuilder(live.json()).image("shop:2").document())
                .editDigest();
        Map<String, String> annotations = new LinkedHashMap<>();
        annotations.put(Keys.WHEN_RUNNING, "interrupt");
        annotations.put(Keys.ON_REVERT, "recreate");
        annotations.put(Keys.WATCH_CONFIG, "true");
        annotations.put(Keys.IGNORE_CHANGES, "cosmetic");
        annotations.put(Keys.GUARD_DELETE, "false");
        annotations.put(Keys.RUN, "when-changed");
        annotations.put(Keys.RUN_KEY, "other");
        annotations.put(Keys.RERUN, "1");
        annotations.put(Keys.RETRY, "1");
        Markers.ALL.forEach(marker -> annotations.put(marker, "v1"));
        annotations.put(Markers.INTERRUPTED, new Interruption(live.resourceVersion(), false).encode());
        annotations.put(
                Markers.TICKET,
                new Ticket("swap-1", Digest.of("limited"), edit, Instant.now().plusSeconds(35)).encode());
        assertThat(annotations.keySet()).containsAll(Markers.ALL).hasSize(Keys.ALL.size() - 1 + Markers.ALL.size());

        annotations.forEach((key, value) -> {
            String annotate = Trees.of(Map.of("metadata", Map.of("annotations", Map.of(key, value))))
                    .toString();
            // With the change, and then before it.
            Response together = patcher.patch(
                    Api.STRATEGIC_PATCH,
                    new JobBuilder(Trees.yaml(Site.imagePatch("shop:2")))
                            .set("", annotate)
                            .text());
            Response alone = patcher.patch(Api.MERGE_PATCH, annotate);
            Response after = patcher.setImage("shop:2");

            String lacking = "the right to delete it, which user \"limited\" lacks";
            assertThat(together.message()).as(key).contains(lacking);
            if (key.equals(Keys.RERUN)) {
                assertThat(alone.message()).contains(lacking);
            } else {
                assertThat(alone.status()).as(key + ": " + alone.text()).isEqualTo(200);
            }
            if (key.equals(Markers.TICKET)) {
                // It claims that the change has been made, so the change is dropped.
                assertThat(after.orThrow().at("/spec/template"))
                        .isEqualTo(live.spec().path("template"));
            } else {
                assertThat(after.message()).as(key).contains(lacking);
            }
            // Left in place, it could be the reason why the next one is refused.
            site.patch(Api.MERGE_PATCH, "{metadata: {annotations: {%s: null}}}".formatted(key))
                    .orThrow();
        });
        patcher.namespace
                .api()
                .patch(
                        site.namespace.jobPath(JobBuilder.NAME) + "?fieldManager=" + Markers.BOOKKEEPING,
                        Api.STRATEGIC_PATCH,
                        Trees.yaml(Site.imagePatch("shop:2")));

        assertThat(site.image()).isEqualTo("shop:1");
        assertThat(site.job().suspended()).isFalse();
        assertThat(site.records()).isEmpty();
        assertThat(site.runs()).isEqualTo(1);
    }

    @Test
    void aReviewPostedStraightToEitherPortGetsADiffAndChangesNothing() {
        JsonNode review = Reviews.forged(site);
        String guess = Instant.now().getEpochSecond() + "-" + "0".repeat(48);

        for (String path : List.of("/", "/mutate", "/mutate/guess", "/mutate/" + guess)) {
            Reviews.assertOnlyADiff(sandbox.webhookClient().post(path, review));
        }
        Reviews.assertOnlyADiff(Reviews.postToController(sandbox, "", review));
        Reviews.assertOnlyADiff(Reviews.postToController(sandbox, guess, review));
        assertThat(sandbox.webhookClient().post(Decider.PATH, review).status()).isEqualTo(404);
        assertThat(site.runs()).isEqualTo(1);
        assertThat(site.events("Refused")).isEmpty();

        // The review is good enough: only the secret was missing, since in the sandbox this is the API server's
        // address.
        sandbox.webhookClient()
                .post(sandbox.registeredPath(), Reviews.forged(site))
                .orThrow();
        assertThat(site.image()).isEqualTo("forged:1");
        assertThat(sandbox.logs() + sandbox.webhook().metrics().text())
                .doesNotContain(sandbox.registeredPath().substring("/mutate/".length()));
    }

    @Test
    void whoeverReadsTheRegistrationCannotReplaceAJobFromAnotherAddress() {
        Site plain = new Site().queue(JobBuilder.job());
        JsonNode review = Reviews.forged(plain);
        review.withObject("/request/object/metadata/annotations").put(Keys.ON_CHANGE, "recreate");

        Response response = Reviews.postFrom("127.0.0.2", sandbox, review);

        assertThat(plain.image()).isEqualTo("shop:1");
        assertThat(plain.records()).isEmpty();
        Reviews.assertOnlyADiff(response);
        assertThat(response.json().at("/response/warnings/0").asText()).contains("127.0.0.2");
    }

    @Test
    void whoeverReadsTheRegistrationCannotHaveARunRemembered() {
        JsonNode review = Reviews.forged(site);
        for (String side : List.of("object", "oldObject")) {
            ObjectNode job = review.withObject("/request/" + side);
            job.withObject("/metadata").put("name", "ghost");
            job.withObject("/metadata/annotations").put(Keys.RUN, "once");
            job.set(
                    "status",
                    Trees.yaml(
                            "conditions: [{type: Complete, status: 'True', lastTransitionTime: '2020-01-01T00:00:00Z'}]"));
        }

        for (String operation : List.of("DELETE", "CREATE")) {
            review.withObject("/request").put("operation", operation);
            Reviews.postFrom("127.0.0.2", sandbox, review).orThrow();
        }

        assertThat(sandbox.api().list("/apis/rejob.dev/v1/namespaces/" + site.namespace.name() + "/jobruns"))
                .isEmpty();
    }

    /** A port-forward reaches the controller's port, and the API server's proxy calls from the API server's address. */
    @Test
    void theSecretCountsNeitherAtTheControllersPortNorThroughAProxy() {
        JsonNode review = Reviews.forged(site);
        String path = sandbox.registeredPath();

        Reviews.assertOnlyADiff(Reviews.postToController(sandbox, path.substring("/mutate/".length()), review));
        Reviews.assertOnlyADiff(
                sandbox.webhookClient().header("X-Forwarded-For", "127.0.0.1").post(path, review));

        assertThat(site.runs()).isEqualTo(1);
    }

    @Test
    void aReviewOfAJobThatNeverExistedCreatesNothing() {
        for (String namespace : List.of(site.namespace.name(), "kube-system")) {
            JsonNode review = Reviews.forged(site);
            for (String side : List.of("object", "oldObject")) {
                ObjectNode job = review.withObject("/request/" + side);
                job.withObject("/metadata").put("name", "ghost").put("namespace", namespace);
                job.withObject("/spec").put("ttlSecondsAfterFinished", 0);
                job.set(
                        "status",
                        Trees.yaml(
                                "conditions: [{type: Complete, status: 'True', lastTransitionTime: '2020-01-01T00:00:00Z'}]"));
            }

            sandbox.webhookClient().post(sandbox.registeredPath(), review).orThrow();

            assertThat(sandbox.api()
                            .get(new Namespace(sandbox.cluster(), namespace).jobPath("ghost"))
                            .status())
                    .isEqualTo(404);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"kube-system", Sandbox.NAMESPACE})
    void aReviewOfAJobInAnExcludedNamespaceChangesNothing(String name) {
        Site excluded = new Site(new Namespace(sandbox.cluster(), name)).queue(JobBuilder.job("recreate"));

        sandbox.webhookClient()
                .post(sandbox.registeredPath(), Reviews.forged(excluded))
                .orThrow();

        assertThat(excluded.image()).isEqualTo("shop:1");
        excluded.namespace
                .api()
                .delete(excluded.namespace.jobPath(JobBuilder.NAME))
                .orThrow();
    }

    /** The exception to "nobody gains a right", and the rule that the manual gives against it. */
    @Test
    void aUserWhomAnAdmissionPolicyBarsFromCreatingIsStoppedByAnEnforcedRule() {
        Site barred = userWith("barred", "{apiGroups: [batch], resources: [jobs], verbs: [patch, create, delete]}");
        AdmissionPolicy.onCreate(site, "request.userInfo.username != 'barred'", barred.namespace, JobBuilder.job());
        barred.setImage("shop:2").orThrow();
        assertThat(site.image()).isEqualTo("shop:2");

        sandbox.addRules("[{name: no-creates, match: {users: [barred]}, onChange: protect, enforce: true}]");

        barred.patch(Api.MERGE_PATCH, "{metadata: {annotations: {rejob.dev/on-change: recreate}}}")
                .orThrow();
        assertThat(barred.setImage("shop:3").message()).contains("is protected", "enforced rule \"no-creates\"");
        assertThat(site.image()).isEqualTo("shop:2");
        site.setImage("shop:4").orThrow();
    }
}
