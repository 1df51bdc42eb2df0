/** {@code rejob rerun}, {@code restore} and {@code dismiss}: running a Job again, and finishing a swap. */
@NullMarked
package dev.rejob.cli.rerun;

import org.jspecify.annotations.NullMarked;
