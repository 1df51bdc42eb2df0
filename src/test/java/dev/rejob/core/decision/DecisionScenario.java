package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.RecentDeploys;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.WaitingDeploy;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Trees;
import io.fabric8.zjsonpatch.JsonPatch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** One row of a decision table: an update, and the facts that it meets. */
final class DecisionScenario implements Facts {
    static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
    private static final Set<String> KEYS =
            Set.of("name", "live", "sent", "policy", "facts", "user", "dryRun", "ticket", "fallback", "then");
    private static final Set<String> FACTS = Set.of(
            "namespace",
            "cachedLabels",
            "update",
            "reason",
            "accepted",
            "create",
            "onCreate",
            "onUpdate",
            "otherWebhooks",
            "newWebhook",
            "missingRight",
            "stored",
            "sawItExpire",
            "pods",
            "swaps",
            "asked",
            "onlyStatusMoved",
            "memory",
            "claims",
            "waiting",
            "interruptionOnRecord");

    private final JsonNode row;
    private final JsonNode facts;
    private final Update update;

    DecisionScenario(JsonNode row) {
        this.row = row;
        this.facts = row.path("facts");
        assertThat(row.propertyStream().map(Map.Entry::getKey)).isSubsetOf(KEYS);
        assertThat(facts.propertyStream().map(Map.Entry::getKey)).isSubsetOf(FACTS);
        Job live = ticketed(vary(base(), row.path("live")), row.path("ticket"));
        update = new Update(
                live,
                vary(live, row.path("sent")),
                user(row),
                row.path("dryRun").asBoolean());
    }

    /** Takes the inside of a YAML flow mapping. */
    static DecisionScenario of(String row) {
        return new DecisionScenario(Trees.yaml("{" + row + "}"));
    }

    /** The outcome, all that the client gets, and what the audit rules would have made of it. */
    String play() throws Exception {
        if (row.has("fallback")) {
            Fallback fallback = Fallback.valueOf(row.path("fallback").asText());
            return told(fallback.outcome().toString(), fallback.answer(update, NOW));
        }
        Policy policy = row.has("policy")
                ? PolicyParser.parse(
                        InputFile.of("policy.yaml", row.path("policy").toString()))
                : Policy.NONE;
        DecisionResult result = Decision.of(update, policy::resolve, SwapLimits.DEFAULT, this);
        Decision.atOnce(update, policy, cachedNamespace().labels(), othersMayMutate(), NOW)
                .ifPresent(quick -> assertThat(told(quick))
                        .as("the answer that takes no call")
                        .isEqualTo(told(result)));
        Optional<String> audit = Decision.onTrial(update, policy, this)
                ? Decision.of(update.asDryRun(), policy::enforced, SwapLimits.DEFAULT, this)
                        .notice(false, Answer.WARNING_LENGTH)
                : Optional.empty();
        return told(result) + audit.map(notice -> "Audit: " + notice + "\n").orElse("");
    }

    Update update() {
        return update;
    }

    private String told(DecisionResult result) {
        String aside = result.event().equals(Optional.of("Interrupted")) ? " after suspending the Job" : "";
        return told(result.outcome() + aside, result.answer("nonce"));
    }

    private String told(String outcome, Answer answer) {
        return outcome + (answer instanceof Answer.Denied ? ", " : "\n") + told(answer);
    }

    String told(Answer answer) {
        return told(answer, update.sent(), update.live());
    }

    static String told(Answer answer, Job sent, Job before) {
        StringBuilder text = new StringBuilder();
        if (answer instanceof Answer.Denied denied) {
            text.append(denied.status().code());
            text.append(denied.field().isEmpty() ? "" : " at " + denied.field());
            text.append(
                    denied.retryAfter().isZero()
                            ? ""
                            : " for " + denied.retryAfter().toSeconds() + "s");
            text.append('\n').append(denied.message()).append('\n');
        } else {
            Job result = new Job((ObjectNode) JsonPatch.apply(((Answer.Allowed) answer).patch(), sent.json()));
            differences("", before.json(), result.json(), text);
        }
        answer.warnings()
                .forEach(warning -> text.append("Warning: ").append(warning).append('\n'));
        return text.toString();
    }

    private static void differences(String path, JsonNode live, JsonNode result, StringBuilder text) {
        if (result.isObject() && (live.isObject() || live.isMissingNode())) {
            Set<String> fields = new TreeSet<>();
            live.fieldNames().forEachRemaining(fields::add);
            result.fieldNames().forEachRemaining(fields::add);
            fields.forEach(field -> differences(
                    path + (path.isEmpty() ? "" : ".") + field, live.path(field), result.path(field), text));
        } else if (live.size() == 1 && result.size() == 1 && result.path(0).isObject()) {
            differences(path + "[0]", live.path(0), result.path(0), text);
        } else if (!live.equals(result)) {
            text.append(
                    result.isMissingNode()
                            ? "drops " + path
                            : "stores " + path + " = " + (result.isTextual() ? result.asText() : result));
            text.append('\n');
        }
    }

    static Job base() {
        return JobBuilder.job()
                .metadata(
                        "{namespace: shop, uid: live, resourceVersion: '7', creationTimestamp: '2026-01-01T11:00:00Z'}")
                .set(
                        "/status",
                        "{startTime: '2026-01-01T11:00:00Z', conditions: [{type: Complete, status: 'True', lastTransitionTime: '2026-01-01T11:30:00Z'}]}")
                .document();
    }

    private static Job ticketed(Job job, JsonNode ticket) {
        String edit = Diff.between(base(), vary(base(), ticket.path("edit"))).editDigest();
        Instant expires = NOW.plusSeconds(ticket.path("left").asInt(30));
        return ticket.isMissingNode()
                ? job
                : new Ticket("record", Digest.of(user(ticket).name()), edit, expires).onto(job);
    }

    private static Requester user(JsonNode row) {
        return new Requester(row.path("user").asText("ci"), "", List.of(), Map.of());
    }

    static Job vary(Job job, JsonNode changes) {
        Job varied = job.edit(json -> changes.properties().forEach(change -> {
            JsonNode value = change.getValue();
            switch (change.getKey()) {
                case "image" ->
                    json.withObject("/spec/template/spec/containers/0").set("image", value);
                case "skipped" -> {}
                case "container" -> merge(json.withObject("/spec/template/spec/containers/0"), value);
                case "pod" -> merge(json.withObject("/spec/template/spec"), value);
                case "metadata", "spec", "status" -> merge(json.withObject("/" + change.getKey()), value);
                default ->
                    merge(
                            json.withObject("/metadata/annotations"),
                            Json.object().set(Keys.PREFIX + change.getKey(), value));
            }
        }));
        return changes.path("skipped").asBoolean() ? SkipMark.skip(varied, "earlier", "", "a note") : varied;
    }

    private static void merge(ObjectNode target, JsonNode patch) {
        patch.properties().forEach(field -> {
            if (field.getValue().isNull()) {
                target.remove(field.getKey());
            } else if (field.getValue().isObject()) {
                merge(Json.objectAt(target, field.getKey()), field.getValue());
            } else {
                target.set(field.getKey(), field.getValue());
            }
        });
    }

    @Override
    public Instant now() {
        return NOW;
    }

    @Override
    public Namespace namespace() {
        return new Namespace(
                Json.stringMap(facts.at("/namespace/labels")),
                facts.at("/namespace/terminating").asBoolean());
    }

    @Override
    public Namespace cachedNamespace() {
        return facts.has("cachedLabels")
                ? new Namespace(Json.stringMap(facts.path("cachedLabels")), false)
                : namespace();
    }

    @Override
    public boolean othersMayMutate() {
        return facts.path("otherWebhooks").asBoolean(true);
    }

    @Override
    public boolean othersMayMutateNow() {
        return othersMayMutate() || facts.path("newWebhook").asBoolean();
    }

    @Override
    public DryRun tryUpdate(Job incoming) {
        return new DryRun(
                DryRun.Result.valueOf(facts.path("update").asText("IMMUTABLE")),
                facts.path("reason").asText(),
                Optional.ofNullable(facts.get("accepted")).map(changes -> vary(incoming, changes)));
    }

    @Override
    public Optional<Obstacle> objectionToCreate(Job fresh) {
        return Optional.ofNullable(facts.path("create").textValue()).map(Obstacle::invalid);
    }

    @Override
    public Optional<Job> asCreated(Job fresh) {
        return facts.has("create") ? Optional.empty() : Optional.of(vary(fresh, facts.path("onCreate")));
    }

    @Override
    public Optional<String> driftFingerprint() {
        return Optional.ofNullable(facts.get("onUpdate"))
                .map(changes -> Diff.fingerprint(vary(update.live(), changes)));
    }

    @Override
    public Optional<String> missingRight() {
        return Optional.ofNullable(facts.path("missingRight").textValue());
    }

    @Override
    public Optional<Job> settledJob() {
        return facts.path("stored").isNull()
                ? Optional.empty()
                : Optional.of(vary(update.live(), facts.path("stored")));
    }

    @Override
    public boolean sawItExpire() {
        return facts.path("sawItExpire").asBoolean();
    }

    @Override
    public List<Pod> pods() {
        return Json.items(facts.path("pods")).map(Pod::of).toList();
    }

    @Override
    public RunFacts runs(Settings settings) {
        return new RunSketch(facts, asCreated(update.fresh()).orElseGet(update::fresh)) {
            @Override
            public RunMemory memory() {
                RunMemory known = super.memory();
                boolean swapped = !known.runs().isEmpty()
                        && !facts.at("/memory/installedAgain").asBoolean();
                return known.withObserved(update.live(), settings.run().remembers(), JobDetails.NONE, NOW)
                        .withRequest(
                                update.live().uid(),
                                request ->
                                        swapped ? request.on(request.occasion().continuing()) : request)
                        .withRequest(update.live().uid(), DecisionScenario.this::liveRequest)
                        .withTokensOf(update.live())
                        .withDeploys(none -> new RecentDeploys(
                                waiting(),
                                Json.items(facts.path("swaps"))
                                        .map(seconds -> ago(seconds.asInt()))
                                        .toList()));
            }
        };
    }

    /** The request behind the live Job, if the row says when that was made. */
    private RunRequest liveRequest(RunRequest unseen) {
        JsonNode asked = facts.path("asked");
        RunContext occasion = unseen.occasion()
                .askedFor(Optional.of(ago(asked.asInt())).filter(time -> asked.isInt()), Optional.empty());
        return asked.isMissingNode()
                ? unseen
                : new RunRequest("request", "migrate", NOW, "", "", "", List.of(), Optional.empty(), occasion);
    }

    private List<WaitingDeploy> waiting() {
        return Json.items(facts.path("waiting"))
                .flatMap(deploy -> {
                    Job found = vary(base(), deploy.path("live"));
                    return noteOf(
                            new Update(found, vary(found, deploy.path("sent")), user(deploy), false),
                            deploy.path("ago").asInt())
                            .stream();
                })
                .toList();
    }

    static Optional<WaitingDeploy> noteOf(StartRequest request, int secondsAgo) {
        RunFacts then = new RunFacts.Given(ago(secondsAgo), RunMemory.blank("", ""), null, null);
        return request.asDeploy(then).sentAway(then.now(), Duration.ofSeconds(12));
    }

    @Override
    public boolean onlyStatusMoved() {
        return facts.path("onlyStatusMoved").asBoolean();
    }

    @Override
    public boolean interruptionOnRecord() {
        return facts.path("interruptionOnRecord").asBoolean();
    }

    private static Instant ago(int seconds) {
        return NOW.minusSeconds(seconds);
    }
}
