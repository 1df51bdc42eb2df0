package dev.rejob.cli.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Reply;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
    private static final Reply NOT_FOUND = new Reply(Call.get("/"), 404, MissingNode.getInstance());

    @Test
    void withoutRejobKubernetesAnswersUnlessAPolicyIsTried() throws Exception {
        Session session = new Session((call, deadline) -> NOT_FOUND, "shop", () -> {});
        Discovery discovery = new Discovery(session, null);

        assertThat(discovery.installation(Optional.empty()).bypass("shop")).contains("Rejob is not installed");
        assertThat(discovery.installation(Optional.of(Policy.NONE)).bypass("shop"))
                .isEmpty();
        assertThat(session.notes())
                .hasSize(2)
                .allMatch(note -> note.startsWith("Rejob is not installed in this cluster."));
    }

    @Test
    void aFailingServerIsNotTakenForAMissingRejob() {
        Session session =
                new Session((call, deadline) -> new Reply(call, 503, MissingNode.getInstance()), "shop", () -> {});

        assertThatThrownBy(() -> new Discovery(session, null)).isInstanceOf(ClusterException.class);
    }

    @Test
    void aClusterThatCannotBeUsedIsNamed() {
        Cluster down = (call, deadline) -> {
            throw new ClusterException(call + " got no reply: java.net.ConnectException: Connection refused");
        };
        Cluster expired = (call, deadline) -> new Reply(call, 401, MissingNode.getInstance());

        assertThatThrownBy(() -> Session.withPlainErrors(down, "here").send(Call.get("/"), Session.deadline()))
                .hasMessage("the API server at here did not answer: Connection refused");
        assertThatThrownBy(() -> Session.withPlainErrors(expired, "here").send(Call.get("/"), Session.deadline()))
                .hasMessage("the API server at here does not accept your credentials.");
    }
}
