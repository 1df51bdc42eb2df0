package dev.rejob.core.run;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.run.RunResult.State;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The runs under one key.
 *
 * @param id tells this memory from an earlier one that was forgotten
 * @param runs those that are open, and then the others by when they ended, newest first
 * @param admitted the creates that were let through, and whose Jobs have not been seen. A create can still fail.
 * @param success the newest run that a skip can rest on. It outlasts the list.
 * @param installation the one in which that run succeeded, if Rejob knows
 * @param tokens the digests of those that have been on a Job, oldest first
 * @param once a Job has been under {@code run: once} with this key
 */
public record RunMemory(
        String key,
        String id,
        List<RecordedRun> runs,
        List<RunRequest> admitted,
        Optional<RecordedRun> success,
        Optional<KnownInstallation> installation,
        List<String> tokens,
        SkipCount skips,
        RecentDeploys deploys,
        boolean once) {
    private static final int MOST_TOKENS = 256;
    private static final int MOST_ADMITTED = 5;
    private static final BinaryOperator<Instant> LATER = BinaryOperator.maxBy(Comparator.naturalOrder());

    /** For the clocks of Rejob and of the API server, and for a time that is cut to the second. */
    static final Duration SKEW = Duration.ofSeconds(5);

    public static RunMemory blank(String key, String id) {
        return new RunMemory(
                key,
                id,
                List.of(),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                SkipCount.NONE,
                RecentDeploys.NONE,
                false);
    }

    /** A run that is open, or else the one that ended last. */
    public Optional<RecordedRun> latest() {
        return runs.stream().findFirst();
    }

    public boolean latestIs(State outcome) {
        return latest().filter(run -> run.outcome() == outcome).isPresent();
    }

    public Optional<RecordedRun> run(String uid) {
        return runs.stream().filter(run -> run.uid().equals(uid)).findFirst();
    }

    public Stream<RecordedRun> open() {
        return runs.stream().filter(run -> run.outcome().open());
    }

    /** The listed runs, and the success if it has dropped off the list. */
    public Stream<RecordedRun> known() {
        return Stream.concat(runs.stream(), success.filter(run -> run(run.uid()).isEmpty()).stream());
    }

    /** Under any setting, although a skip may not rest on that run. */
    public boolean everSucceeded() {
        return known().anyMatch(run -> run.outcome() == State.Succeeded);
    }

    /** The latest run, and those that led up to it, newest first. */
    public List<RecordedRun> line() {
        long continuing = runs.stream()
                .takeWhile(run -> run.request().occasion().continues())
                .count();
        return runs.stream().limit(continuing + 1).toList();
    }

    /** Whether nothing has used it since that time, and no Job that is to run once depends on it. */
    public boolean unusedSince(Instant oldest) {
        return admitted.isEmpty()
                && !skips.last().isAfter(oldest)
                && runs.stream()
                        .noneMatch(run -> run.outcome().open() || run.end().isAfter(oldest))
                && !(once && (success.isPresent() || latestIs(State.Unknown)));
    }

    /** Whether the target of the success has yet to be read. */
    public boolean awaitsEvidence() {
        return basis() == KnownInstallation.Basis.Awaited;
    }

    /** Where what is known of the success's target comes from. */
    public KnownInstallation.Basis basis() {
        return installation.orElse(KnownInstallation.BLANK).basis();
    }

    /** Whether the Job's own document could add anything, judged from its metadata. */
    public boolean needsFetch(Job job) {
        return run(job.uid())
                .map(run -> !run.outcome().finished() || !run.remembered())
                .orElseGet(() -> !olderThanHistory(job) || success.isEmpty());
    }

    /** Records the run or skip that a stored Job shows. */
    public RunMemory withObserved(Job job, boolean remembered, JobDetails details, Instant now) {
        if (belongsToForgottenMemory(job) && job.phase().finished()) {
            return this;
        }
        RunMemory noted = withTokensOf(job);
        if (job.runsNoPod()) {
            return SkipMark.on(job) ? noted.withSkip(job) : noted;
        }
        Optional<RecordedRun> known = run(job.uid());
        Supplier<RunResult> result = () -> RunResult.of(job, () -> details.pods(job), now);
        RecordedRun run;
        if (known.isEmpty()) {
            RunRequest request = admittedAs(job)
                    .map(earlier ->
                            earlier.occasion().replaces().isPresent() ? details.asCreated(earlier, job) : earlier)
                    .orElseGet(() -> details.request(job, now));
            run = RecordedRun.of(
                    job, remembered || request.occasion().installation().isPresent(), request, result.get());
        } else {
            run = stillHolds(known.get().result(), job, now)
                    ? known.get()
                    : known.get().with(result.get());
            if (remembered && !run.remembered()) {
                run = run.rememberedAs(details.request(job, now));
            }
        }
        if (run.counts() && known.filter(RecordedRun::counts).isEmpty()) {
            run = run.awaitingEvidence(details.versionOfSuccess(job));
        }
        return known.isEmpty() ? noted.withStarted(run) : noted.with(run);
    }

    /** Records a Job that is gone, and of which only the metadata was seen. Its run is open, since its pods may be left. */
    public RunMemory withVanished(Job job, boolean remembered, Instant now) {
        if (belongsToForgottenMemory(job) || run(job.uid()).isPresent()) {
            return this;
        }
        if (job.annotation(Markers.SKIPPED).isPresent()) {
            return withTokensOf(job).withSkip(job);
        }
        // An old Job that has dropped off the list is not a new run.
        if (olderThanHistory(job) && admittedAs(job).isEmpty()) {
            return this;
        }
        RunRequest request = admittedAs(job).orElseGet(() -> RunRequest.unseen(job.name(), "", now));
        return withTokensOf(job)
                .withStarted(RecordedRun.of(job, remembered, request, RunResult.of(State.Running, now)));
    }

    /** Records that the Job of an open run is gone, and has left these pods. It ends after any run that it has outlasted. */
    public RunMemory withJobGone(RecordedRun run, List<Pod> pods, Instant now) {
        Instant end = runs.stream()
                .filter(other -> !other.outcome().open() && other.time().isAfter(run.time()))
                .map(other -> other.end().plusSeconds(1))
                .reduce(now, LATER);
        return with(run.with(run.result().withJobGone(pods, end)));
    }

    /** Records that a run was ended by something other than its own pods. */
    public RunMemory withEnding(String uid, RunResult result) {
        return run(uid).filter(run -> run.outcome().open() || run.outcome() == State.Unknown)
                .map(run -> with(run.with(result)))
                .orElse(this);
    }

    public RunMemory withAdmitted(RunRequest request) {
        return withAdmissions(Stream.concat(Stream.of(request), withoutAdmitted(request.id()).admitted.stream()));
    }

    /** Forgets an admitted create that has failed. */
    public RunMemory withoutAdmitted(String request) {
        return withAdmissions(admitted.stream().filter(other -> !other.id().equals(request)));
    }

    /** A Job may have run since the latest known one. */
    public RunMemory markUnknown(RunRequest request) {
        return withoutAdmitted(request.id())
                .withTokens(request.occasion().tokens())
                .withLast(request, State.Unknown);
    }

    /** A person says that the Job has run, among these volume claims. */
    public RunMemory markSucceeded(RunRequest request, List<ObjectRef> claims) {
        return withAdmissions(Stream.empty())
                .withLast(request, State.Succeeded)
                .in(KnownInstallation.vouchedAmong(claims))
                .markOnce();
    }

    public RunMemory withDeploys(UnaryOperator<RecentDeploys> change) {
        return new RunMemory(
                key, id, runs, admitted, success, installation, tokens, skips, change.apply(deploys), once);
    }

    public RunMemory markOnce() {
        return new RunMemory(key, id, runs, admitted, success, installation, tokens, skips, deploys, true);
    }

    /** Records a run that has started, and forgets the earlier creates that were admitted for its name. */
    public RunMemory withStarted(RecordedRun run) {
        RunMemory rest = withAdmissions(admitted.stream()
                .filter(request -> !request.id().equals(run.request().id()))
                .filter(request -> !request.job().equals(run.job())
                        || request.time().isAfter(run.time().plus(SKEW))));
        Stream<RecordedRun> others = runs.stream().filter(other -> !other.uid().equals(run.uid()));
        return rest.withRuns(Stream.concat(Stream.of(run), others.map(other -> other.before(run.request()))));
    }

    /** Changes the request of the run with that uid. */
    public RunMemory withRequest(String uid, UnaryOperator<RunRequest> change) {
        return run(uid).map(run -> with(run.with(change.apply(run.request())))).orElse(this);
    }

    /** Notes the Helm revision at which the Job has come again. */
    public RunMemory seenIn(CurrentInstallation now) {
        return installation
                .map(known -> in(known.seenAt(now.release().map(HelmRelease::current))))
                .orElse(this);
    }

    /** The same for a Job that is skipped, which also fills in what the evidence of the success lacks. */
    public RunMemory skippedIn(CurrentInstallation now, IgnoreChanges ignored) {
        KnownInstallation known = installation.orElse(KnownInstallation.BLANK);
        Optional<Target> listed = now.target().filter(target -> target.claims().isPresent());
        if (listed.isEmpty() || success.isEmpty()) {
            return seenIn(now);
        }
        if (known.provisional()) {
            return in(known.settledIn(listed.get(), success.get().end(), ignored))
                    .seenIn(now);
        }
        // For a Job that is to run once, a later Service that goes would be a refusal and not a run.
        return in(once ? known : known.withFirstServices(listed.get())).seenIn(now);
    }

    public RunMemory withTokensOf(Job job) {
        return withTokens(RunToken.allOn(job));
    }

    private RunMemory withTokens(List<String> more) {
        List<String> all =
                Stream.concat(tokens.stream(), more.stream()).distinct().toList();
        List<String> newest = all.subList(Math.max(0, all.size() - MOST_TOKENS), all.size());
        return new RunMemory(key, id, runs, admitted, success, installation, newest, skips, deploys, once);
    }

    private RunMemory withSkip(Job job) {
        return belongsToForgottenMemory(job)
                ? this
                : new RunMemory(key, id, runs, admitted, success, installation, tokens, skips.plus(job), deploys, once);
    }

    /** With this as the installation of the success. */
    public RunMemory in(KnownInstallation other) {
        return new RunMemory(key, id, runs, admitted, success, Optional.of(other), tokens, skips, deploys, once);
    }

    private RunMemory withAdmissions(Stream<RunRequest> newestFirst) {
        List<RunRequest> kept = newestFirst.limit(MOST_ADMITTED).toList();
        return new RunMemory(key, id, runs, kept, success, installation, tokens, skips, deploys, once);
    }

    /** Whether the Job belongs to an earlier memory under this key. Learning from it again would undo the forgetting. */
    private boolean belongsToForgottenMemory(Job job) {
        String stampedBy = idOn(job, key);
        return run(job.uid()).isEmpty() && !stampedBy.isEmpty() && !stampedBy.equals(id);
    }

    /** The id of the memory that has stamped the Job under that key, or empty. */
    public static String idOn(Job job, String key) {
        return Stamp.on(job)
                .filter(stamp -> stamp.key().equals(key))
                .map(Stamp::memory)
                .orElse("");
    }

    private boolean olderThanHistory(Job job) {
        Instant created = job.createdAt().orElse(Instant.MAX);
        return runs.size() >= RunHistory.MOST_RUNS
                && runs.stream().allMatch(run -> run.time().isAfter(created));
    }

    /** The stored Jobs of the admitted creates, which are recorded a moment after they appear. */
    public List<Job> admittedJobs(Function<String, Optional<Job>> storedByName) {
        return admitted.stream()
                .map(RunRequest::job)
                .filter(name -> !name.isEmpty())
                .distinct()
                .flatMap(name -> storedByName.apply(name).stream())
                .filter(job -> admittedAs(job).isPresent())
                .toList();
    }

    /** A Job that has no setting for its runs gets no stamp and soon loses its ticket, so a swap knows it by its name and time. */
    private Optional<RunRequest> admittedAs(Job job) {
        Optional<String> request =
                Stamp.on(job).map(Stamp::request).or(() -> Ticket.on(job).map(Ticket::record));
        Instant created = job.createdAt().orElse(Instant.EPOCH);
        Predicate<RunRequest> swappedIn =
                swap -> !swap.occasion().replaces().orElse(job.uid()).equals(job.uid())
                        && swap.job().equals(job.name())
                        && swap.pendingAt(created)
                        && created.isAfter(swap.time().minus(SKEW));
        return admitted.stream()
                .filter(request.isPresent() ? other -> other.id().equals(request.get()) : swappedIn)
                .findFirst();
    }

    private static boolean stillHolds(RunResult known, Job job, Instant now) {
        if (job.phase().finished()) {
            return known.outcome().finished();
        }
        return switch (known.outcome()) {
            case Succeeded, Failed -> true;
            case Running -> !job.terminating();
            case Deleting -> job.terminating() || now.isBefore(known.time().plus(RunRequest.LIFETIME));
            case Stopped -> job.suspended();
            case Unknown -> false;
        };
    }

    private RunMemory with(RecordedRun changed) {
        return withRuns(runs.stream().map(run -> run.uid().equals(changed.uid()) ? changed : run));
    }

    /** Records a run whose Job was never seen. It is the last to have ended, whatever the clocks say. */
    private RunMemory withLast(RunRequest request, State outcome) {
        Instant time =
                runs.stream().map(RecordedRun::end).reduce(request.time().truncatedTo(ChronoUnit.SECONDS), LATER);
        RunResult result = RunResult.of(outcome, time);
        RecordedRun run = new RecordedRun(
                "", request.job(), time, true, Map.of(), request, result, Optional.empty(), Optional.empty());
        return withRuns(Stream.concat(Stream.of(run), runs.stream()));
    }

    private RunMemory withRuns(Stream<RecordedRun> all) {
        List<RecordedRun> sorted = RunHistory.newestFirst(all);
        Optional<RecordedRun> best = RunHistory.newestFirst(Stream.concat(sorted.stream(), success.stream())).stream()
                .filter(RecordedRun::counts)
                .findFirst();
        boolean sameSuccess = best.map(RecordedRun::uid).equals(success.map(RecordedRun::uid));
        Optional<KnownInstallation> known = sameSuccess
                ? installation
                : best.flatMap(run -> run.request().occasion().installation());
        List<RecordedRun> kept = RunHistory.trimmed(sorted);
        return new RunMemory(
                key, id, kept, admitted, best.map(RunHistory::summary), known, tokens, skips, deploys, once);
    }
}
