/** {@code rejob forget}, {@code remember} and {@code wait}: the commands on JobRuns. */
@NullMarked
package dev.rejob.cli.memory;

import org.jspecify.annotations.NullMarked;
