package dev.rejob.runs;

import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;

/** A way to the sandbox's API server that delays all that a client sends, as the distance to a real cluster does. */
final class SlowLink implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket listener = Io.call(() -> new ServerSocket(0, 50, LOOPBACK));

    SlowLink(KubeCluster cluster, Duration delay) {
        int port = URI.create(cluster.url()).getPort();
        inBackground(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Socket server = new Socket(LOOPBACK, port);
                    inBackground(() -> copy(client, server, delay));
                    inBackground(() -> copy(server, client, Duration.ZERO));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    String url() {
        return "https://127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static void copy(Socket from, Socket to, Duration delay) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                Wait.sleep(delay);
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException broken) {
            // Either end went away, and closing both tells the other.
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }
}
