package dev.rejob.proof.model;

import dev.rejob.proof.model.SimulatedWorkload.Kind;
import dev.rejob.proof.model.Topology.Storage;
import dev.rejob.sandbox.Namespace;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * One application apart from its Job: three database servers, the route to one of them, a script, a Service of its own and
 * perhaps a cache. This is the model's oracle. Nothing here knows Rejob's rules, or looks at what Rejob has written.
 */
final class World {
    private final Namespace namespace;
    private final Topology topology;
    private final Story story;
    private final Random random;
    private final List<DatabaseServer> servers;
    private final DatabaseServer cache;
    private final Route route;
    private DatabaseServer server;
    private String script = "";
    private boolean installed;
    private boolean cached;
    private String lastChange = "";

    World(Namespace namespace, Topology topology, Story story, Random random) {
        this.namespace = namespace;
        this.topology = topology;
        this.story = story;
        this.random = random;
        this.servers = Stream.of("pg0", "pg1", "pg2")
                .map(name -> new DatabaseServer(
                        namespace, name, topology.storage, random.nextBoolean() ? Kind.Deployment : Kind.StatefulSet))
                .toList();
        this.cache = new DatabaseServer(namespace, "cache", Storage.CLAIM, Kind.StatefulSet);
        this.server = servers.get(0);
        this.route = new Route(namespace, topology.access, random.nextBoolean(), server.host());
    }

    boolean installed() {
        return installed;
    }

    /** Creates the objects that are missing, and waits for no database's pod. */
    void install() {
        if (!installed) {
            installed = true;
            namespace.apply("{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}");
            cached |= topology.storage == Storage.CLAIM && random.nextInt(3) > 0;
            if (cached) {
                cache.connect();
            }
        }
        server.install();
        route.install();
    }

    /** The database that a pod reaches if it starts now. All that is on the way to it comes up first. */
    Database database() {
        install();
        route.awaitOpen();
        return server.connect();
    }

    String script() {
        return script;
    }

    void writeScript(String text) {
        if (!text.equals(script)) {
            script = text;
            namespace.apply(
                    "{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {SCRIPT: %s}}".formatted(text));
        }
    }

    void changeUnreadKey() {
        story.note("changes to a key that the Job does not read");
        route.changeUnreadKey();
    }

    /** @param moment empty, or words on where in a deploy this falls */
    void pointAtAnotherServer(String moment) {
        server = servers.get((servers.indexOf(server) + 1 + random.nextInt(2)) % servers.size());
        change(route.pointer() + " pointed at another database" + moment, server.host());
        server.install();
        route.pointAt(server.host());
    }

    void replacePod() {
        change("pods replaced, of " + topology, server.host(), topology.storage == Storage.NONE);
        server.replacePod();
    }

    void restartContainer() {
        change("containers restarted, of " + topology, server.host());
        server.restartContainer();
    }

    void moveToAnotherClaim() {
        change("moves to another claim while the old one stays", server.host());
        server.moveToAnotherClaim(random.nextBoolean());
    }

    void deleteClaim() {
        boolean replaced = random.nextInt(4) == 0;
        change((replaced ? "claims replaced" : "claims deleted") + (cached ? " while a cache's stays" : ""), "");
        server.deleteClaim();
        if (replaced) {
            server.install();
        }
    }

    /** Empties the database, and leaves no trace of that in the cluster. */
    void wipe() {
        server.wipe();
    }

    /** The Secret and the ConfigMaps stay, so that they give nothing away. */
    void uninstall(String tool) {
        boolean keepData = topology.storage != Storage.NONE && random.nextBoolean();
        String outcome = keepData ? "kept the data" : "lost the data";
        String claim = topology.storage == Storage.CLAIM ? "a claim" : "no claim";
        change("uninstalls by %s, with %s, that %s".formatted(tool, claim, outcome), "", !keepData);
        if (installed) {
            namespace.api().delete(namespace.path("services/web")).orThrow();
        }
        route.uninstall();
        servers.forEach(each -> each.uninstall(keepData));
        cached &= keepData || random.nextBoolean();
        cache.uninstall(cached);
        installed = false;
    }

    /** The last thing that has happened to the data since a pod last started, or nothing. It only labels a fault. */
    String lastChange() {
        return lastChange;
    }

    void notePodStart() {
        lastChange = "";
    }

    private void change(String what, String detail) {
        change(what, detail, true);
    }

    private void change(String what, String detail, boolean touchesData) {
        if (touchesData) {
            lastChange = what;
        }
        story.note(what, detail);
    }
}
