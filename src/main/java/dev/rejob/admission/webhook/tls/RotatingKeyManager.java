package dev.rejob.admission.webhook.tls;

import java.net.Socket;
import java.security.KeyStore.PrivateKeyEntry;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Gives each handshake the newest certificate. A handshake asks for an alias, then its key, then its chain, so every
 * certificate has an alias of its own, and the one before the newest stays at hand.
 */
public final class RotatingKeyManager extends X509ExtendedKeyManager {
    private final ConcurrentNavigableMap<Long, PrivateKeyEntry> generations = new ConcurrentSkipListMap<>();

    synchronized void use(PrivateKeyEntry entry) {
        long next = generations.isEmpty() ? 0 : generations.lastKey() + 1;
        generations.put(next, entry);
        generations.remove(next - 2);
    }

    @Override
    public @Nullable String chooseEngineServerAlias(
            String keyType, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
        var newest = generations.lastEntry();
        return newest != null
                        && newest.getValue().getPrivateKey().getAlgorithm().equals(keyType)
                ? newest.getKey().toString()
                : null;
    }

    @Override
    public @Nullable PrivateKey getPrivateKey(String alias) {
        PrivateKeyEntry entry = generations.get(Long.valueOf(alias));
        return entry == null ? null : entry.getPrivateKey();
    }

    @Override
    public X509Certificate @Nullable [] getCertificateChain(String alias) {
        PrivateKeyEntry entry = generations.get(Long.valueOf(alias));
        return entry == null ? null : (X509Certificate[]) entry.getCertificateChain();
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return chooseEngineServerAlias(keyType, issuers, null);
    }

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal @Nullable [] issuers) {
        String alias = chooseEngineServerAlias(keyType, issuers, null);
        return alias == null ? null : new String[] {alias};
    }

    @Override
    public @Nullable String chooseClientAlias(
            String[] keyTypes, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return null;
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal @Nullable [] issuers) {
        return null;
    }
}
