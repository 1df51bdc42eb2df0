package dev.rejob.core.watch;

import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.policy.WatchConfig;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the policy says about one workload's configuration.
 *
 * @param trial the settings under the audit rules, if one applies
 */
public record WatchSettings(Settings settings, Optional<Settings> trial) {
    public static WatchSettings of(Policy policy, Subject subject) {
        return new WatchSettings(policy.resolve(subject), policy.trial(subject));
    }

    /** Whether the workload has opted in, or has tried to. */
    public boolean any() {
        return lists().anyMatch(WatchConfig::enabled) || typos().findAny().isPresent();
    }

    /** The sources that are both watched and used. */
    public Map<ConfigSource, Use> uses(Workload workload, boolean secretsAllowed) {
        Map<ConfigSource, Use> uses = workload.uses();
        uses.keySet().removeIf(source -> lists().noneMatch(source::isIn));
        uses.keySet().removeIf(source -> source.kind() == ConfigSource.Kind.SECRET && !secretsAllowed);
        return uses;
    }

    /** One sentence for each thing that was asked for and is not watched. */
    public List<String> gaps(Workload workload, boolean secretsAllowed) {
        List<String> gaps = new ArrayList<>(typos().toList());
        List<String> used =
                workload.uses().keySet().stream().map(ConfigSource::toString).toList();
        for (String source : settings.watchConfig().named()) {
            if (!used.contains(source)) {
                gaps.add(source + " is not watched, because the pod does not use it.");
            } else if (!secretsAllowed && settings.watchConfig().secrets().contains(source)) {
                gaps.add(source + " is not watched, because Rejob was installed without configWatch.secrets.");
            }
        }
        return gaps;
    }

    /** The settings in force, if they watch one of these sources. */
    public Optional<Settings> inForceFor(Collection<ConfigSource> changed) {
        return watches(settings, changed) ? Optional.of(settings) : Optional.empty();
    }

    /** The settings on trial, if they watch one of these sources. */
    public Optional<Settings> onTrialFor(Collection<ConfigSource> changed) {
        return trial.filter(candidate -> watches(candidate, changed));
    }

    private static boolean watches(Settings settings, Collection<ConfigSource> sources) {
        return sources.stream().anyMatch(source -> source.isIn(settings.watchConfig()));
    }

    private Stream<WatchConfig> lists() {
        return Stream.concat(Stream.of(settings), trial.stream()).map(Settings::watchConfig);
    }

    private Stream<String> typos() {
        return settings.problems().stream().filter(problem -> problem.contains(Keys.WATCH_CONFIG));
    }
}
