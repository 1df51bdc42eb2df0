package dev.rejob.cli.memory;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.policy.InvalidValueException;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Spelling;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.runs.JobRuns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The JobRuns that the user may see. */
public record RememberedRuns(Session session) {

    public boolean may(String verb, String namespace) {
        return session.may(verb, ApiResource.JOB_RUNS, namespace);
    }

    public void require(String verb) {
        if (!may(verb, session.namespace())) {
            throw new Refusal("You may not %s JobRuns in namespace %s. The %s role may."
                    .formatted(verb, session.namespace(), verb.equals("list") || verb.equals("get") ? "view" : "edit"));
        }
    }

    /** Those of a namespace, or of all if none is named. There are none without the right, or before the chart has defined the kind. */
    public List<JobRuns.Stored> in(String namespace) {
        List<JobRuns.Stored> found = new ArrayList<>();
        if (may("list", namespace)
                && session.send(Call.get(ApiResource.JOB_RUNS.discovery())).ok()) {
            new JobRuns(session.cluster()).forEach(namespace, "", Session.deadline(), found::add);
        }
        return found;
    }

    /** The newest such run in the session's namespace, if the user may see it. */
    public Optional<RecordedRun> latest(Predicate<RecordedRun> wanted) {
        return in(session.namespace()).stream()
                .flatMap(
                        stored -> stored.memory().runs().stream().filter(wanted).limit(1))
                .max(Comparator.comparing(run -> run.result().time()));
    }

    public JobRuns.Stored one(String typed) {
        return find(typed).orElseThrow(() -> nothingOf(Spelling.quote(typed), session.namespace()));
    }

    static Refusal nothingOf(String what, String namespace) {
        return new Refusal("Nothing is remembered of %s in namespace %s. To see what is:  kubectl -n %2$s get jobruns"
                .formatted(what, namespace));
    }

    /** By its key or its object's name, or else by the name of a Job that ran or was skipped under it. */
    public Optional<JobRuns.Stored> find(String typed) {
        require("list");
        String name = withoutKind(typed);
        List<JobRuns.Stored> all = in(session.namespace());
        return Stream.concat(
                        all.stream()
                                .filter(stored -> stored.key().key().equals(typed)
                                        || stored.key().objectName().equals(name)),
                        all.stream().filter(stored -> concerns(stored, name)))
                .findFirst();
    }

    /** Parses a key, which need not have a JobRun yet. */
    public static RunKey key(String namespace, String typed) throws InputException {
        String key = withoutKind(typed);
        try {
            if (!RunSettings.parseKey(key).isEmpty()) {
                return new RunKey(namespace, key);
            }
        } catch (InvalidValueException e) {
            throw new InputException("KEY", String.valueOf(e.getMessage()));
        }
        throw new InputException("KEY", "is empty.");
    }

    public static String withoutKind(String typed) {
        return typed.replaceFirst("^job(run)?s?(\\.batch|\\.rejob\\.dev)?/", "");
    }

    public static boolean concerns(JobRuns.Stored stored, String job) {
        return stored.key().key().equals(job)
                || stored.memory().known().anyMatch(run -> run.job().equals(job))
                || stored.memory().skips().recent().stream()
                        .anyMatch(skip -> skip.job().equals(job));
    }
}
