package dev.rejob.sandbox;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands in for a Service: it hands each connection to the next loopback port that accepts it. */
public final class Balancer implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket listener = Io.call(() -> new ServerSocket(Ports.free(), 128, LOOPBACK));
    private final List<Integer> backends;
    private final AtomicInteger turn = new AtomicInteger();
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private volatile List<String> sources = List.of("127.0.0.1");
    private volatile boolean random;

    public Balancer(List<Integer> backends) {
        this.backends = List.copyOf(backends);
        Children.daemon(this::accept).start();
    }

    /** New connections reach the backends from these addresses in 127.0.0.0/8, in turn, as through a tunnel's agents. */
    public Balancer from(String... addresses) {
        sources = List.of(addresses);
        return this;
    }

    /** Picks the address and the backend of each new connection at random, and each apart from the other. */
    public Balancer atRandom() {
        random = true;
        return this;
    }

    public int port() {
        return listener.getLocalPort();
    }

    /**
     * The API server keeps its connections, so only new ones reach another replica. This returns once it has hung up
     * too: until then it could still send a review on one of them.
     */
    public void dropConnections() {
        List<Socket> old = List.copyOf(clients);
        for (Socket client : old) {
            try {
                client.shutdownOutput();
            } catch (IOException closed) {
                drop(client);
            }
        }
        Wait.until("the API server to hang up", () -> old.stream().allMatch(Socket::isClosed));
    }

    @Override
    public void close() {
        Io.call(() -> {
            listener.close();
            return null;
        });
        clients.forEach(this::drop);
    }

    private void accept() {
        try {
            while (true) {
                connect(listener.accept());
            }
        } catch (IOException closed) {
            // The listener was closed.
        }
    }

    private void connect(Socket client) {
        int first = random ? ThreadLocalRandom.current().nextInt(backends.size()) : turn.getAndIncrement();
        List<String> addresses = sources;
        String source =
                addresses.get(Math.floorMod(random ? ThreadLocalRandom.current().nextInt() : first, addresses.size()));
        for (int i = 0; i < backends.size(); i++) {
            try {
                int port = backends.get(Math.floorMod(first + i, backends.size()));
                var backend = new Socket(LOOPBACK, port, InetAddress.getByName(source), 0);
                clients.add(client);
                Children.daemon(() -> copy(client, backend)).start();
                Children.daemon(() -> copy(backend, client)).start();
                return;
            } catch (IOException dead) {
                // Try the next one.
            }
        }
        drop(client);
    }

    private void copy(Socket from, Socket to) {
        try {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException broken) {
            // Either end went away; closing both tells the other.
        } finally {
            drop(from);
            drop(to);
        }
    }

    private void drop(Socket socket) {
        clients.remove(socket);
        Io.call(() -> {
            socket.close();
            return null;
        });
    }
}
