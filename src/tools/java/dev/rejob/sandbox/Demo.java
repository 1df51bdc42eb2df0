package dev.rejob.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** {@code scripts/demo}. It checks each claim that it prints, and fails if one does not hold. */
public final class Demo {
    public static final Path CHART = Project.ROOT.resolve("examples/shop");
    private static final String JOB = "shop-migrate";
    private static final int SHOWN_OF_STOCK_ERROR = 600;

    private final Namespace shop;

    private Demo(Namespace shop) {
        this.shop = shop;
    }

    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            System.err.println("scripts/demo takes no arguments.");
            System.exit(2);
        }
        System.out.println("Starting a control plane on loopback");
        try (var plane = ControlPlane.builder().start()) {
            var demo = new Demo(plane.namespaceNamed("shop", Map.of()));
            demo.withoutRejob();
            System.out.println("\nStarting Rejob");
            try (var sandbox = Sandbox.builder().on(plane).start()) {
                demo.reject();
                demo.recreate();
                demo.keep();
                demo.skip();
                demo.fail();
                check(!sandbox.logs().contains("hunter2"), "the log holds no password");
            }
        } catch (IllegalStateException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
        System.out.println("\nDone; everything is stopped. To try your own charts, run scripts/sandbox.");
    }

    private void withoutRejob() {
        heading("1. Without Rejob: a chart with a migration Job, then a new image");
        helm("install", "1.2.0").orThrow();
        shop.kubelet().succeed(JOB);
        showJob();
        Result upgrade = helm("upgrade", "1.3.1");
        check(!upgrade.succeeded() && upgrade.stderr().contains("hunter2"), "the stock error prints the password");
        System.out.println(upgrade.stderr().substring(0, SHOWN_OF_STOCK_ERROR) + " ...");
        System.out.printf(
                "%nThat error has %,d characters. The database password is among them.%n",
                upgrade.stderr().length());
    }

    private void reject() {
        heading("2. reject, the default: the same upgrade fails, and says why");
        Result upgrade = helm("upgrade", "1.3.1");
        System.out.print(upgrade.stderr());
        check(
                !upgrade.succeeded() && upgrade.stderr().contains("shop:1.2.0 -> shop:1.3.1"),
                "the error names the image");
    }

    private void recreate() {
        heading("3. recreate: the upgrade succeeds, and the Job runs again");
        String before = shop.uid(JOB);
        annotate("recreate");
        showSuccess(helm("upgrade", "1.3.1"));
        check(!shop.uid(JOB).equals(before), "the Job is a new one");
        shop.kubelet().succeed(JOB);
        showJob();
    }

    private void keep() {
        heading("4. keep: the upgrade succeeds, and the Job does not run again");
        String before = shop.uid(JOB);
        annotate("keep");
        showSuccess(helm("upgrade", "1.4.0"));
        check(shop.uid(JOB).equals(before), "the Job is the same one");
        showJob();
    }

    private void skip() {
        heading("5. run: when-changed. A hook is deleted and created on every upgrade, yet runs once for each change");
        try (var kubelet = new BusyKubelet(shop)) {
            for (String tag : List.of("1.4.0", "1.4.0", "1.5.0")) {
                deploySeed("tag=" + tag);
            }
            check(
                    kubelet.ran().equals(List.of("shop:1.4.0", "shop:1.5.0")),
                    "three deploys of two versions run two pods");

            heading("6. Only a Secret changes, to name another database. The hook reads that Secret, so it runs");
            Result moved = deploySeed("tag=1.5.0,database=db-2");
            check(kubelet.ran().size() == 3, "a changed Secret runs the hook");
            check(moved.stderr().contains("seed-database"), "the warning names the Secret");
        }
        System.out.println("$ kubectl get jobruns seed");
        Wait.until(
                "the run to be recorded",
                () -> shop.kubectl().ok("get", "jobruns", "seed").stdout().contains("Succeeded"));
        System.out.print(shop.kubectl().ok("get", "jobruns", "seed").stdout());
    }

    private void fail() {
        heading("7. A migration fails. Rejob says why, although its Job and pod are gone by then");
        annotate("recreate");
        showSuccess(helm("upgrade", "1.5.0"));
        shop.kubelet().fail(JOB, 3, "connected to postgres://shop:hunter2@db/shop\ncolumn \"email\" already exists");
        Command events = shop.kubectl().with("get", "events", "--field-selector=reason=RunFailed");
        Wait.until("the Event", () -> events.ok().stdout().contains("exit code 3"));
        System.out.printf(
                "$ kubectl get events --field-selector reason=RunFailed%n%s",
                events.ok().stdout());
        System.out.printf("$ kubectl delete job %s%n$ rejob why %<s%n", JOB);
        shop.kubectl().ok("delete", "job", JOB, "--wait=false");
        String why = shop.cluster().rejob().ok("why", "-n", shop.name(), JOB).stdout();
        System.out.print(why);
        check(why.contains("already exists") && !why.contains("hunter2"), "the message is shown without its password");
    }

    private Result deploySeed(String values) {
        System.out.printf("$ helm upgrade --install seed ./seed --set %s%n", values);
        String chart = CHART.resolveSibling("seed").toString();
        Result result = shop.helm3().run("upgrade", "--install", "seed", chart, "--set", values);
        showSuccess(result);
        return result;
    }

    private Result helm(String verb, String tag) {
        System.out.printf("$ helm %s shop ./shop --set tag=%s%n", verb, tag);
        return shop.helm3().run(verb, "shop", CHART.toString(), "--set", "tag=" + tag);
    }

    private void annotate(String mode) {
        System.out.printf("$ kubectl annotate --overwrite job %s rejob.dev/on-change=%s%n", JOB, mode);
        shop.kubectl().ok("annotate", "--overwrite", "job", JOB, "rejob.dev/on-change=" + mode);
    }

    private void showJob() {
        System.out.println("$ kubectl get job");
        String columns = "NAME:.metadata.name,IMAGE:..image,SUCCEEDED:.status.succeeded,UID:.metadata.uid";
        System.out.print(shop.kubectl()
                .ok("get", "job", "--output=custom-columns=" + columns)
                .stdout());
    }

    private static void showSuccess(Result upgrade) {
        System.out.print(upgrade.orThrow().stderr());
        upgrade.stdout().lines().limit(1).forEach(System.out::println);
    }

    private static void heading(String text) {
        System.out.printf("%n== %s%n%n", text);
    }

    private static void check(boolean holds, String claim) {
        if (!holds) {
            throw new IllegalStateException("The demo failed: it expected that " + claim + ".");
        }
    }
}
