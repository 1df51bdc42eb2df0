package dev.rejob.config;

import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Deadline;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The policy in a file that may change. It compares content, because the kubelet updates a mounted ConfigMap by swapping
 * a symbolic link, which file watches and timestamps miss. While the file is invalid the last good policy stays.
 */
public final class PolicyFile {
    private static final Logger LOG = Logger.getLogger(PolicyFile.class);
    /** How long new content must stay the same. The first half of a policy is often a valid policy. */
    private static final Duration SETTLE = Duration.ofMillis(250);

    private final Path path;
    private final Runnable settle;
    private final Counter loaded;
    private final Counter refused;
    private volatile Policy current;
    private volatile boolean valid = true;
    private Reading judged;

    /** What one look at the file gave: its content, or else why there is none. */
    private record Reading(@Nullable InputFile source, String fault) {
        static Reading of(Path path) {
            try {
                return new Reading(InputFile.of(path), "");
            } catch (InputException e) {
                return new Reading(null, String.valueOf(e.getMessage()));
            }
        }
    }

    public static PolicyFile open(Path path, MeterRegistry meters) throws InputException {
        return new PolicyFile(path, meters, () -> Deadline.pause(SETTLE));
    }

    PolicyFile(Path path, MeterRegistry meters, Runnable settle) throws InputException {
        InputFile source = InputFile.of(path);
        this.path = path;
        this.settle = settle;
        this.current = PolicyParser.parse(source);
        this.judged = new Reading(source, "");
        this.loaded = reloads("ok", meters);
        this.refused = reloads("error", meters);
        Gauge.builder("rejob.policy.valid", () -> valid ? 1 : 0)
                .description("1 while the policy in force is the one in the file")
                .register(meters);
    }

    public Policy current() {
        return current;
    }

    /** Looks at the file again. Each new content is counted and logged once. Blocks briefly when there is one. */
    public synchronized void reload() {
        Reading reading = Reading.of(path);
        if (reading.equals(judged)) {
            return;
        }
        settle.run();
        if (!reading.equals(Reading.of(path))) {
            return;
        }
        judged = reading;
        InputFile source = reading.source();
        if (source == null) {
            refuse(reading.fault());
        } else if (source.text().isBlank() && !current.equals(Policy.NONE)) {
            // A redirect empties the file long before a slow command fills it.
            refuse(path + ": the file is empty. To remove every rule, write \"rules: []\".");
        } else {
            load(source);
        }
    }

    private void load(InputFile source) {
        try {
            current = PolicyParser.parse(source);
            valid = true;
            loaded.increment();
            LOG.infof(
                    "Reloaded the policy from %s: %d rule(s).",
                    path, current.rules().size());
        } catch (InputException e) {
            refuse(String.valueOf(e.getMessage()));
        }
    }

    private void refuse(String fault) {
        valid = false;
        refused.increment();
        LOG.errorf("The last good policy stays in force. %s", fault);
    }

    private static Counter reloads(String result, MeterRegistry meters) {
        return Counter.builder("rejob.policy.reloads")
                .description("Changes of the policy file, by whether they took effect")
                .tag("result", result)
                .register(meters);
    }
}
