package dev.rejob.scenario;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rejob.sandbox.Balancer;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An API server's way out, as with Konnectivity. It leads to the given loopback ports, whatever is asked for. */
final class EgressTunnel implements AutoCloseable {
    private final Path folder = Project.scratch("tunnel");
    private final Path socket = Path.of(System.getProperty("java.io.tmpdir"), folder.getFileName() + ".sock");
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ServerSocketChannel listener = Io.call(
            () -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket)));
    private final Balancer agent;

    EgressTunnel(String source, List<Integer> ports) {
        agent = new Balancer(ports).from(source);
        threads.execute(this::accept);
    }

    void dropConnections() {
        agent.dropConnections();
    }

    void moveTo(String source) {
        agent.from(source).dropConnections();
    }

    String apiServerFlag() {
        return "--egress-selector-config-file=" + Io.write(folder.resolve("egress.yaml"), """
                apiVersion: apiserver.k8s.io/v1beta1
                kind: EgressSelectorConfiguration
                egressSelections:
                  - name: controlplane
                    connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: "%s"}}}
                """.formatted(socket));
    }

    /** A thread that is interrupted closes the channel that it waits on. */
    @Override
    public void close() {
        threads.shutdownNow();
        agent.close();
        Io.delete(socket);
    }

    private void accept() {
        try {
            while (true) {
                SocketChannel client = listener.accept();
                threads.execute(() -> connect(client));
            }
        } catch (IOException closed) {
            // The tunnel was closed.
        }
    }

    private void connect(SocketChannel client) {
        try (client;
                SocketChannel backend = SocketChannel.open()) {
            ByteBuffer request = ByteBuffer.allocate(4096);
            while (!new String(request.array(), 0, request.position(), US_ASCII).endsWith("\r\n\r\n")) {
                if (client.read(request) <= 0) {
                    return;
                }
            }
            backend.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), agent.port()));
            client.write(US_ASCII.encode("HTTP/1.1 200 OK\r\n\r\n"));
            threads.execute(() -> copy(backend, client));
            copy(client, backend);
        } catch (IOException broken) {
            // The API server sees its connection close.
        }
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        try (from;
                to) {
            ByteBuffer buffer = ByteBuffer.allocate(16 * 1024);
            while (from.read(buffer.clear()) >= 0) {
                to.write(buffer.flip());
            }
        } catch (IOException broken) {
            // Either end went away; closing both tells the other.
        }
    }
}
