package dev.rejob.core.decision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.run.Backend;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.KnownTarget;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.ReleaseSecret;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.Target;
import dev.rejob.sandbox.Io;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The facts of run memory as the decision tables write them. */
class RunSketch implements RunFacts {
    static final Set<String> FACTS = Set.of(
            "memory", "config", "claims", "services", "secrets", "helm", "gap", "mayDelete", "refusalAhead", "waited");

    private final JsonNode facts;
    private final Job job;

    RunSketch(JsonNode facts, Job job) {
        this.facts = facts;
        this.job = job;
    }

    @Override
    public Instant now() {
        return DecisionScenario.NOW;
    }

    @Override
    public RunMemory memory() {
        JsonNode sketch = facts.path("memory");
        RunMemory memory = RunMemory.blank("migrate", "now");
        Instant time = now().minus(Duration.ofDays(sketch.path("runs").size()));
        for (JsonNode run : sketch.path("runs")) {
            Instant start = run.has("ago") ? now().minusSeconds(run.get("ago").asInt()) : time;
            memory = memory.withTokensOf(jobOf(run)).withStarted(recorded(run, start));
            time = time.plus(Duration.ofDays(1));
        }
        for (JsonNode name : sketch.path("admitted")) {
            memory = memory.withAdmitted(RunRequest.unseen(name.asText(), "", now()));
        }
        if (facts.has("waited")) {
            StartRequest create = new JobRequest.Create(job, new Requester("ci", "", List.of(), Map.of()), false);
            memory = memory.withDeploys(none -> none.with(
                    DecisionScenario.noteOf(create, facts.path("waited").asInt())
                            .orElseThrow()));
        }
        return sketch.has("vouched")
                ? memory.markSucceeded(RunRequest.unseen("migrate", "", now()), objects(sketch.path("vouched")))
                : memory;
    }

    private static RecordedRun recorded(JsonNode run, Instant time) {
        Job job = jobOf(run).editMetadata(metadata -> metadata.put("creationTimestamp", time.toString()));
        Optional<KnownInstallation> installation = Optional.of(installation(run))
                .filter(known -> !run.path("claims").isNull());
        RunContext occasion = RunContext.given(
                        "", false, run.path("continues").asBoolean(true), List.of(), installation)
                .askedFor(
                        Optional.ofNullable(run.get("asked"))
                                .map(ago -> DecisionScenario.NOW.minusSeconds(ago.asInt())),
                        Optional.empty());
        RunInputs inputs = inputs(job, run.path("key").asText("k"), run.path("config"));
        String id = run.path("admitted").asBoolean(true) ? "request" : "";
        return RecordedRun.of(
                job,
                run.path("remembered").asBoolean(true),
                RunRequest.of(id, job, time, "", "", inputs, occasion),
                RunResult.of(
                        RunResult.State.valueOf(run.path("ended").asText("Succeeded")),
                        time.plus(Duration.ofHours(run.path("hours").asInt()))));
    }

    private static KnownInstallation installation(JsonNode run) {
        IgnoreChanges ignored =
                Io.call(() -> IgnoreChanges.parse(run.path("ignored").asText()));
        KnownInstallation start = run.has("atStart")
                ? KnownInstallation.atStart(
                        new CurrentInstallation(Optional.of(target(run.path("atStart"))), false, Optional.empty()),
                        ignored,
                        false)
                : KnownInstallation.ignoring(ignored);
        KnownInstallation known =
                switch (run.path("evidence").asText("at the success")) {
                    case "at the success" -> start.atSuccess(target(run), run.has("secrets"));
                    case "late" -> start.readLate(Optional.of(target(run)));
                    case "of an earlier release" ->
                        new KnownInstallation(
                                KnownInstallation.Basis.EarlierRelease,
                                "",
                                Optional.of(KnownTarget.ofCandidates(objects(run.path("claims")))),
                                "",
                                false,
                                Optional.empty());
                    default ->
                        throw new IllegalArgumentException(run.path("evidence").asText());
                };
        return known.seenAt(
                Optional.ofNullable(run.get("revision")).map(number -> revision("shop", number.asInt(), "first")));
    }

    /** A Service that is given as a map is addressed. */
    private static Target target(JsonNode sketch) {
        List<ObjectRef> claims = objects(sketch.path("claims"));
        Map<String, Backend> addressed = new TreeMap<>();
        List<ObjectRef> services = new ArrayList<>();
        sketch.path("services").properties().forEach(entry -> {
            JsonNode service = entry.getValue();
            String uid = service.isObject() ? service.path("uid").asText(entry.getKey()) : service.asText();
            services.add(new ObjectRef(entry.getKey(), uid, Instant.EPOCH));
            if (service.isObject()) {
                addressed.put(
                        entry.getKey(),
                        new Backend(
                                uid,
                                service.path("spec").asText(),
                                service.path("template").asText(),
                                service.path("config").asText(),
                                claims.stream()
                                        .filter(claim -> Json.strings(service.path("claims"))
                                                .contains(claim.name()))
                                        .toList(),
                                objects(service.path("pods")),
                                objects(service.path("ending")),
                                Set.of()));
            }
        });
        boolean listed = !sketch.path("claims").isNull();
        return new Target(
                listed ? Optional.empty() : Optional.of("Rejob may not list the volume claims of its namespace."),
                listed ? Optional.of(claims) : Optional.empty(),
                addressed.values().stream()
                        .flatMap(backend -> backend.claims().stream())
                        .toList(),
                services,
                objects(sketch.path("secrets")),
                addressed);
    }

    @Override
    public RunInputs inputs() {
        return inputs(job, "k", facts.path("config"));
    }

    @Override
    public CurrentInstallation installation() {
        List<ReleaseSecret> secrets = new ArrayList<>();
        facts.path("helm")
                .properties()
                .forEach(release -> release.getValue().properties().forEach(revision -> {
                    String[] words = revision.getValue().asText().split(" ");
                    boolean again = words.length > 1;
                    secrets.add(new ReleaseSecret(
                            revision(release.getKey(), Integer.parseInt(revision.getKey()), again ? "again" : "first"),
                            words[0],
                            again ? now() : Instant.EPOCH));
                }));
        return new CurrentInstallation(
                Optional.of(target(facts)), facts.has("helm"), HelmRelease.sending(job, HelmRelease.in(secrets)));
    }

    @Override
    public Optional<String> gapSince(Instant time) {
        return facts.has("gap")
                        && time.isBefore(
                                now().minus(Duration.ofHours(facts.path("gap").asInt())))
                ? Optional.of("There was a gap.")
                : Optional.empty();
    }

    @Override
    public List<EarlierRun> earlierRuns() {
        return Json.items(facts.at("/memory/runs"))
                .map(run -> new EarlierRun(
                        memory().run(jobOf(run).uid()).orElseThrow(),
                        Optional.of(jobOf(run)).filter(any -> run.path("stored").asBoolean()),
                        Json.items(run.path("pods")).map(Pod::of).toList()))
                .toList();
    }

    @Override
    public boolean mayDelete(String name) {
        return facts.path("mayDelete").asBoolean(true);
    }

    @Override
    public boolean mayDeletePod(String name) {
        return mayDelete(name);
    }

    @Override
    public Optional<Obstacle> refusalAhead() {
        return Optional.ofNullable(facts.path("refusalAhead").textValue()).map(Obstacle::invalid);
    }

    private static HelmRevision revision(String release, int number, String installation) {
        return new HelmRevision(release, number, installation + number);
    }

    private static List<ObjectRef> objects(JsonNode uids) {
        return uids.propertyStream()
                .map(object -> new ObjectRef(object.getKey(), object.getValue().asText(), Instant.EPOCH))
                .toList();
    }

    private static Job jobOf(JsonNode run) {
        return DecisionScenario.vary(DecisionScenario.base(), run.path("job"))
                .editMetadata(metadata ->
                        metadata.put("uid", "run-" + Digest.of(run.toString()).substring(0, 4)));
    }

    private static RunInputs inputs(Job job, String key, JsonNode config) {
        return RunInputs.of(key, job, text -> Digest.of(key + text)).withConfig(Json.stringMap(config));
    }
}
