package dev.rejob.admission.controller;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rejob.admission.controller.ApiServerAddresses.Result;
import dev.rejob.admission.wire.Caller;
import dev.rejob.kube.Deadline;
import io.smallrye.common.net.CidrAddress;
import io.smallrye.common.net.Inet;
import java.net.InetAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Decides whether a review came from the API server, whose word is all there is for {@code userInfo}. That takes its
 * client certificate, or else both the path secret and one of its addresses. The secret alone is not enough, since
 * read-only accounts can read the registration.
 *
 * @param pathSecret without one, only the certificate counts
 */
public record CallerCheck(
        Optional<PathSecret> pathSecret, ApiServerAddresses addresses, List<CidrAddress> trustedRanges) {
    /** Never blocks. */
    boolean knows(Caller caller) {
        return caller.certified()
                || (pathSecret.isPresent()
                        && pathSecret.get().known(caller.secret())
                        && (trusted(caller.address()) || addresses.knows(caller.address())));
    }

    /** When the API server stops waiting for a review, which it may be sending for the second time. */
    Instant end(byte[] review, Instant stated) {
        return addresses.end(review, stated);
    }

    /** The first half of the check. It never blocks, but may complete only after some probes, or have the review resent. */
    CompletableFuture<Result> checkAddress(Caller caller, byte[] review, Deadline deadline) {
        if (caller.certified() || trusted(caller.address())) {
            return completedFuture(Result.KNOWN);
        }
        if (!dependsOnAddress(caller)) {
            return completedFuture(Result.UNKNOWN);
        }
        return addresses.await(caller.address(), review, deadline);
    }

    /** Whether it could be the API server, if its address were known. No probe is sent for any other. */
    boolean dependsOnAddress(Caller caller) {
        return pathSecret.isPresent() && !caller.address().isEmpty() && PathSecret.wellFormed(caller.secret());
    }

    /** The second half, for a caller whose address has passed. It may ask the API server about a new secret. */
    boolean checkCredential(Caller caller) {
        return caller.certified() || (pathSecret.isPresent() && pathSecret.get().matches(caller.secret()));
    }

    /** The learned addresses, and then the trusted ranges. */
    List<String> knownAddresses() {
        return Stream.concat(addresses.known().stream(), trustedRanges.stream().map(CidrAddress::toString))
                .toList();
    }

    /** Readiness cannot wait for an address too: the Service sends no probe to a pod that is not ready. */
    public boolean ready() {
        return pathSecret.map(PathSecret::registered).orElse(true);
    }

    /** Whether the API server may be unable to prove itself, so that changes are refused. */
    public boolean degraded() {
        return !ready() || addresses.failing();
    }

    private boolean trusted(String address) {
        if (trustedRanges.isEmpty()) {
            return false;
        }
        InetAddress parsed = Inet.parseInetAddress(address);
        return parsed != null && trustedRanges.stream().anyMatch(range -> range.matches(parsed));
    }
}
