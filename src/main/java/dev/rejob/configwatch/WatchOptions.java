package dev.rejob.configwatch;

import dev.rejob.core.decision.SwapLimits;
import dev.rejob.runs.Launcher;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * The operator's choices.
 *
 * @param home Rejob's own namespace
 * @param namespaces the only ones to watch; empty for all
 * @param excluded never watched, whatever the registration says
 * @param settle how long configuration must stay the same before it counts
 */
public record WatchOptions(
        String home,
        String registration,
        List<String> namespaces,
        Set<String> excluded,
        boolean secrets,
        Duration settle,
        boolean audit,
        SwapLimits limits,
        Launcher launcher) {}
