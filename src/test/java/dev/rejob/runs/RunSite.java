package dev.rejob.runs;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A namespace of a test's own, in which pods end at once and are counted. */
final class RunSite implements AutoCloseable {
    enum Deployer {
        APPLY,
        APPLY_SERVER_SIDE,
        HELM_3,
        HELM_4
    }

    final Namespace namespace;
    private final BusyKubelet kubelet;

    RunSite(Namespace namespace) {
        this.namespace = namespace;
        this.kubelet = new BusyKubelet(namespace);
    }

    static JobBuilder job(String run) {
        return JobBuilder.job().setting("run", run);
    }

    /** Deploys these Jobs alone, and waits for them as a pipeline would. */
    Result deploy(Deployer deployer, JobBuilder... jobs) {
        if (deployer == Deployer.HELM_3 || deployer == Deployer.HELM_4) {
            return upgrade(deployer, jobs).run("--wait", "--wait-for-jobs");
        }
        Result result = namespace
                .kubectl()
                .stdin(jobs[0].text())
                .run("apply", "--server-side=" + (deployer == Deployer.APPLY_SERVER_SIDE), "-f", "-");
        if (result.succeeded()) {
            awaitEnd(jobs[0].document().name());
        }
        return result;
    }

    Command upgrade(Deployer deployer, JobBuilder... jobs) {
        Path chart = Project.scratch("chart");
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Io.write(
                chart.resolve("templates/jobs.yaml"),
                Stream.of(jobs).map(job -> "# A Job\n" + job.text()).collect(joining("\n---\n")));
        return helm(deployer).with("upgrade", "--install", "shop", chart.toString());
    }

    Command helm(Deployer deployer) {
        return deployer == Deployer.HELM_3 ? namespace.helm3() : namespace.helm4();
    }

    Response create(JobBuilder job) {
        Response response = namespace.api().post(namespace.jobsPath(), job.json());
        if (response.succeeded()) {
            awaitEnd(response.json().at("/metadata/name").asText());
        }
        return response;
    }

    /** As a hook is deployed. */
    Response again(JobBuilder job) {
        delete(job.document().name());
        Response response = create(job);
        response.orThrow();
        return response;
    }

    void delete(String name) {
        namespace.api().delete(namespace.jobPath(name));
    }

    void awaitEnd(String name) {
        Wait.until("Job " + name + " to end", () -> {
            Response response = namespace.api().get(namespace.jobPath(name));
            return response.status() == 404
                    || new Job((ObjectNode) response.orThrow()).finishedAt().isPresent();
        });
    }

    Job job() {
        return new Job(namespace.job(JobBuilder.NAME));
    }

    Response jobRun(String name) {
        return namespace.api().get("/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns/" + name);
    }

    void awaitOutcome(String outcome) {
        Wait.until(
                "the outcome " + outcome,
                () -> jobRun(JobBuilder.NAME)
                        .json()
                        .at("/spec/runs/0/result/outcome")
                        .asText()
                        .equals(outcome));
    }

    Result rejob(String... arguments) {
        return Neighbours.rejob(namespace, arguments);
    }

    /** The same namespace as seen by a user who has this built-in role there, and nothing else. */
    KubeCluster as(String role) {
        String user = role + "-" + namespace.name();
        namespace.apply(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %s}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}, subjects: [{kind: User, name: %s}]}"
                        .formatted(role, role, user));
        Wait.until(
                "the role to count",
                () -> namespace
                        .as(user)
                        .api()
                        .answers("/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns"));
        return namespace.cluster().as(user);
    }

    /** The image of each pod that there has been. */
    List<String> images() {
        return kubelet.ran();
    }

    /** The tag of each pod that there has been. */
    List<String> ran() {
        return kubelet.ran().stream()
                .map(image -> image.replaceFirst(".*:", ""))
                .toList();
    }

    @Override
    public void close() {
        kubelet.close();
    }
}
