package dev.rejob.cli.doctor;

import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.kube.Reply;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What came back from one probe.
 *
 * @param detail the API server's words, masked; or empty
 * @param warnings those in the reply, which tell of the webhook's certificate and of callers' addresses
 */
record ProbeResult(
        Kind kind, String detail, Optional<DoctorProbe.ControllerInfo> controllerInfo, List<String> warnings) {
    private static final Pattern CALL_FAILED = Pattern.compile(
            "failed calling webhook \"[a-z-]+\\.rejob\\.dev\": (?:failed to call webhook: )?(.*)", Pattern.DOTALL);
    private static final Pattern DENIED =
            Pattern.compile("admission webhook \"([a-z-]+)\\.rejob\\.dev\" denied the request");

    enum Kind {
        /** The controller verified the caller and answered. */
        ANSWERED,
        UNVERIFIED,
        NO_CONTROLLER,
        BUSY,
        /** Only a guard entry answered. */
        GUARDED,
        /** The API server went on without an answer. */
        BYPASSED,
        /** Something else refused it, perhaps before Rejob's turn. */
        STOPPED
    }

    /** The reply may quote the Job. */
    static ProbeResult of(Reply reply, Job job) {
        Kind kind = kind(reply);
        Matcher failed = CALL_FAILED.matcher(reply.message());
        String detail = failed.find() ? failed.group(1) : kind == Kind.STOPPED ? reply.objection() : "";
        return new ProbeResult(
                kind,
                Text.clip(new Redactor(job).message(detail), 400),
                DoctorProbe.controllerInfo(reply.message()),
                reply.warnings());
    }

    private static Kind kind(Reply reply) {
        String message = reply.message();
        if (DoctorProbe.controllerInfo(message).isPresent()) {
            return Kind.ANSWERED;
        }
        Optional<Fallback> fallback = DoctorProbe.fallback(message);
        if (fallback.isPresent()) {
            return switch (fallback.get()) {
                case UNVERIFIED -> Kind.UNVERIFIED;
                case GUARD -> Kind.GUARDED;
                case UNREACHABLE, NO_ANSWER, FAULT -> Kind.NO_CONTROLLER;
            };
        }
        Matcher denied = DENIED.matcher(message);
        if (denied.find()) {
            if (denied.group(1).startsWith("guard-")) {
                return Kind.GUARDED;
            }
            return message.contains("too many") || message.contains("no room to read") ? Kind.BUSY : Kind.NO_CONTROLLER;
        }
        if (reply.ok()) {
            return Kind.BYPASSED;
        }
        // The server validates after admission, so Rejob has had its turn.
        boolean immutable = reply.code() == 422
                && reply.causes()
                        .anyMatch(cause -> Json.text(cause.path("field")).equals("spec.template"));
        return immutable || CALL_FAILED.matcher(message).find() || message.contains("'rejob-guard-once'")
                ? Kind.BYPASSED
                : Kind.STOPPED;
    }
}
