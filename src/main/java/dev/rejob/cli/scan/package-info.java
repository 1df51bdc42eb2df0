/** {@code rejob scan}: the Jobs of a cluster, their risks, and a policy for them. */
@NullMarked
package dev.rejob.cli.scan;

import org.jspecify.annotations.NullMarked;
