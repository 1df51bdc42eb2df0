package dev.rejob.cli.check.helm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rejob.cli.access.TlsFlags;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.policy.Requester;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HelmArgumentsTest {

    @Test
    void noWordOfTheUsersUndoesTheDryRun() throws InputException {
        assertThat(parse(
                                "-n shop upgrade -if v.yaml --dry-run=none -o table --description -- --set a=-n shop -- -chart")
                        .dryRun())
                .containsExactly(
                        "upgrade",
                        "--namespace=shop",
                        "--install",
                        "--values=v.yaml",
                        "--description=--",
                        "--set=a=-n",
                        "--dry-run=server",
                        "--output=json",
                        "--",
                        "shop",
                        "-chart");
    }

    @Test
    void aFlagOutranksItsVariable() throws InputException {
        HelmArguments arguments = new HelmArguments(
                List.of("upgrade", "shop", ".", "--kube-context", "here", "-nshop", "--set", "a=b"),
                Map.of(
                        "HELM_KUBECONTEXT",
                        "there",
                        "HELM_KUBEASUSER",
                        "ci",
                        "HELM_KUBEASGROUPS",
                        "a,b",
                        "HELM_KUBETOKEN",
                        ""));

        assertThat(arguments.context()).contains("here");
        assertThat(arguments.impersonated()).isEqualTo(new Requester("ci", "", List.of("a", "b"), Map.of()));
        assertThat(arguments.reading("status")).containsExactly("status", "--kube-context=here", "--namespace=shop");
    }

    @Test
    void theTlsFlagsAndTheirVariablesAreHelms() throws InputException {
        Map<String, String> variables = Map.of(
                "HELM_KUBECAFILE",
                "ca.crt",
                "HELM_KUBETLS_SERVER_NAME",
                "api",
                "HELM_KUBEINSECURE_SKIP_TLS_VERIFY",
                "1");
        List<String> flags = List.of(
                "install",
                "--kube-ca-file",
                "b.crt",
                "--kube-tls-server-name=",
                "--kube-insecure-skip-tls-verify=false");

        assertThat(new HelmArguments(List.of("install"), variables).tls())
                .isEqualTo(new TlsFlags("ca.crt", "api", true));
        assertThat(new HelmArguments(flags, variables).tls()).isEqualTo(new TlsFlags("b.crt", "", false));
    }

    @ParameterizedTest
    @CsvSource({
        "--wait-for-jobs, false, []",
        "--wait-for-jobs --wait=false, false, []",
        "--wait-for-jobs --atomic, false, [WAIT_FOR_JOBS]",
        "--wait-for-jobs --wait=legacy, true, [WAIT_FOR_JOBS]",
        "--wait, true, [WATCH]",
        "--force --force=false --no-hooks, false, [NO_HOOKS]",
        "--force-replace, true, [REPLACE]"
    })
    void readsWhatBearsOnTheDeploy(String flags, boolean helm4, String expected) throws InputException {
        assertThat(parse("upgrade shop . " + flags).deployFlags(helm4)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "test shop, only install",
        "upgrade shop . --description, needs a value",
        "upgrade shop . --kube-token=abc, Put it in a kubeconfig"
    })
    void refusesWhatItCannotFollow(String words, String cause) {
        assertThatThrownBy(() -> parse(words)).hasMessageContaining(cause);
    }

    private static HelmArguments parse(String words) throws InputException {
        return new HelmArguments(List.of(words.split(" ")), Map.of());
    }
}
