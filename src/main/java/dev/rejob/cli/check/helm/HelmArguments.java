package dev.rejob.cli.check.helm;

import dev.rejob.cli.access.TlsFlags;
import dev.rejob.cli.check.DeployMethod;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.run.HelmCommandKind;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Helm command line, as far as it bears on the deploy or says which cluster that goes to. */
public final class HelmArguments {

    /** The flags of the commands, in Helm 3 and 4, that take the next word for their value. */
    private static final Set<String> WITH_VALUE = Set.of(
            ("burst-limit ca-file cascade cert-file color colour content-cache description history-max key-file keyring kube-apiserver"
                            + " kube-as-group kube-as-user kube-ca-file kube-context kube-tls-server-name kube-token kubeconfig labels"
                            + " name-template namespace output password post-renderer post-renderer-args qps registry-config repo"
                            + " repository-cache repository-config set set-file set-json set-literal set-string timeout username values version")
                    .split(" "));

    /** These would undo the dry run, or its output. */
    private static final Set<String> REPLACED = Set.of("dry-run", "output", "hide-secret", "strict");

    private static final Pattern GLOBAL = Pattern.compile("kube.*|namespace|burst-limit|qps");

    private record Given(String name, Optional<String> value) {

        String word() {
            return "--" + name + value.map(text -> "=" + text).orElse("");
        }
    }

    private final List<String> positional = new ArrayList<>();
    private final List<Given> flags = new ArrayList<>();
    private final Map<String, String> environment;
    private final HelmCommandKind command;

    public HelmArguments(List<String> words, Map<String, String> environment) throws InputException {
        this.environment = environment;
        Deque<String> rest = new ArrayDeque<>(words);
        while (!rest.isEmpty()) {
            String word = rest.removeFirst();
            if (word.equals("--")) {
                positional.addAll(rest);
                rest.clear();
            } else if (word.startsWith("--")) {
                String[] parts = word.substring(2).split("=", 2);
                add(parts[0], parts.length > 1 ? Optional.of(parts[1]) : Optional.empty(), rest);
            } else if (word.startsWith("-") && word.length() > 1) {
                addShort(word.substring(1), rest);
            } else {
                positional.add(word);
            }
        }
        this.command = switch (positional.isEmpty() ? "" : positional.get(0)) {
            case "install" -> HelmCommandKind.INSTALL;
            case "upgrade" -> HelmCommandKind.UPGRADE;
            case "rollback" -> HelmCommandKind.ROLLBACK;
            case "uninstall", "delete", "del", "un" -> HelmCommandKind.UNINSTALL;
            default ->
                throw new InputException("helm", "only install, upgrade, rollback and uninstall can be checked.");
        };
        for (String unsupported : List.of("kube-apiserver", "kube-token")) {
            // Helm and the check must not end up with different clusters, or as different users.
            if (setting(unsupported).isPresent()) {
                throw new InputException(
                        "--" + unsupported,
                        "is not supported, nor is " + variable(unsupported) + ". Put it in a kubeconfig.");
            }
        }
    }

    private void addShort(String letters, Deque<String> rest) throws InputException {
        String name =
                switch (letters.charAt(0)) {
                    case 'n' -> "namespace";
                    case 'f' -> "values";
                    case 'o' -> "output";
                    case 'l' -> "labels";
                    case 'i' -> "install";
                    case 'g' -> "generate-name";
                    case 'h' -> "help";
                    default -> throw new InputException("-" + letters.charAt(0), "is not a flag of that Helm command.");
                };
        String more = letters.substring(1);
        if (more.isEmpty() || more.startsWith("=") || WITH_VALUE.contains(name)) {
            add(name, more.isEmpty() ? Optional.empty() : Optional.of(more.replaceFirst("^=", "")), rest);
        } else {
            add(name, Optional.empty(), rest);
            addShort(more, rest);
        }
    }

    private void add(String name, Optional<String> value, Deque<String> rest) throws InputException {
        // It is a switch of install, and has a value in upgrade and rollback.
        boolean takesNext = WITH_VALUE.contains(name)
                || (name.equals("server-side") && (positional.contains("upgrade") || positional.contains("rollback")));
        if (value.isEmpty() && takesNext && rest.isEmpty()) {
            throw new InputException("--" + name, "needs a value.");
        }
        flags.add(new Given(name, value.isEmpty() && takesNext ? Optional.of(rest.removeFirst()) : value));
    }

    HelmCommandKind command() {
        return command;
    }

    /** The words after the command that are no flags. */
    List<String> operands() {
        return positional.subList(1, positional.size());
    }

    /** The same command, which changes nothing and prints the release. */
    List<String> dryRun(String... more) {
        List<String> words = withFlags(List.of(positional.get(0)), name -> !REPLACED.contains(name));
        words.addAll(List.of(more));
        words.addAll(List.of("--dry-run=server", "--output=json", "--"));
        words.addAll(operands());
        return words;
    }

    /** Another command, against the same cluster. */
    List<String> reading(String... other) {
        return withFlags(List.of(other), GLOBAL.asMatchPredicate());
    }

    private List<String> withFlags(List<String> start, Predicate<String> kept) {
        List<String> words = new ArrayList<>(start);
        flags.stream().filter(flag -> kept.test(flag.name())).forEach(flag -> words.add(flag.word()));
        return words;
    }

    boolean readsStandardInput() {
        return Stream.concat(values("values"), values("set-file"))
                .anyMatch(value -> value.matches("(.*[,=])?(-|/dev/stdin)(,.*)?"));
    }

    Set<DeployMethod.Flag> deployFlags(boolean helm4) {
        String wait = value("wait")
                .filter(how -> !how.matches("false|hookOnly"))
                .orElse(on("atomic") || on("rollback-on-failure") ? "true" : "");
        return DeployMethod.Flag.where(flag -> switch (flag) {
            case REPLACE -> on("force") || on("force-replace");
            case FORCE -> false;
            case FORCE_CONFLICTS -> on("force-conflicts");
            case TAKE_OWNERSHIP -> on("take-ownership");
            case NO_HOOKS -> on("no-hooks");
            // By itself this flag waits for nothing.
            case WAIT_FOR_JOBS -> on("wait-for-jobs") && !wait.isEmpty();
            case WATCH -> helm4 && !wait.isEmpty() && !wait.equals("legacy");
        });
    }

    public boolean on(String flag) {
        return isTrue(value(flag));
    }

    private static boolean isTrue(Optional<String> value) {
        return value.orElse("").matches("1|t|T|true|TRUE|True");
    }

    /** Empty where KUBECONFIG decides. */
    public Optional<Path> kubeconfig() {
        return value("kubeconfig").filter(file -> !file.isEmpty()).map(Path::of);
    }

    public Optional<String> context() {
        return setting("kube-context");
    }

    public TlsFlags tls() {
        return new TlsFlags(
                setting("kube-ca-file").orElse(""),
                setting("kube-tls-server-name").orElse(""),
                isTrue(setting("kube-insecure-skip-tls-verify")));
    }

    public Requester impersonated() {
        List<String> given = values("kube-as-group").toList();
        List<String> inherited = Stream.of(
                        environment.getOrDefault("HELM_KUBEASGROUPS", "").split(","))
                .filter(group -> !group.isEmpty())
                .toList();
        return new Requester(setting("kube-as-user").orElse(""), "", given.isEmpty() ? inherited : given, Map.of());
    }

    Optional<String> value(String name) {
        return values(name).reduce((first, last) -> last);
    }

    private Stream<String> values(String name) {
        return flags.stream()
                .filter(flag -> flag.name().equals(name))
                .map(flag -> flag.value().orElse("true"));
    }

    private Optional<String> setting(String name) {
        return value(name)
                .or(() -> Optional.ofNullable(environment.get(variable(name))))
                .filter(value -> !value.isEmpty());
    }

    private static String variable(String flag) {
        return switch (flag) {
            case "kube-tls-server-name" -> "HELM_KUBETLS_SERVER_NAME";
            case "kube-insecure-skip-tls-verify" -> "HELM_KUBEINSECURE_SKIP_TLS_VERIFY";
            default -> "HELM_" + flag.replace("-", "").toUpperCase(Locale.ROOT);
        };
    }
}
