package dev.rejob.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Measurements of one thing. */
final class Samples {
    private final List<Double> values = new ArrayList<>();

    /** Notes how many milliseconds the action takes. */
    <T> T time(Supplier<T> action) {
        long start = System.nanoTime();
        T result = action.get();
        add((System.nanoTime() - start) / 1e6);
        return result;
    }

    void add(double value) {
        values.add(value);
    }

    void addAll(Samples others) {
        values.addAll(others.values);
    }

    int count() {
        return values.size();
    }

    double first() {
        return values.get(0);
    }

    double sum() {
        return values.stream().mapToDouble(Double::doubleValue).sum();
    }

    double most() {
        return Collections.max(values);
    }

    double median() {
        return percentile(50);
    }

    double percentile(int percent) {
        return values.stream()
                .sorted()
                .skip((long) values.size() * percent / 100)
                .findFirst()
                .orElseThrow();
    }
}
