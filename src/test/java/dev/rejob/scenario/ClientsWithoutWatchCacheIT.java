package dev.rejob.scenario;

import dev.rejob.LongTier;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Sandbox;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** Also the test of {@code --role all}. */
@LongTier
class ClientsWithoutWatchCacheIT extends ClientMatrix {

    @AutoClose
    private static Sandbox sandbox;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.builder()
                .controlPlane(ControlPlane.builder().watchCache(false))
                .singleProcess()
                .start();
    }

    @Override
    Sandbox sandbox() {
        return sandbox;
    }
}
