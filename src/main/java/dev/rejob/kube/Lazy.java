package dev.rejob.kube;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** A read that is made once, by whichever thread asks for it first. If it fails, it fails for everyone who asks. */
public final class Lazy<T> implements Supplier<T>, Runnable {
    private final FutureTask<T> task;

    public Lazy(Supplier<T> read) {
        this.task = new FutureTask<>(read::get);
    }

    /** Makes the read, unless another thread has begun it. */
    @Override
    public void run() {
        task.run();
    }

    @Override
    public T get() {
        task.run();
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException("a read was interrupted");
        }
    }
}
