/** {@code rejob history}, {@code why} and {@code logs}: what has happened to a Job. */
@NullMarked
package dev.rejob.cli.history;

import org.jspecify.annotations.NullMarked;
