package dev.rejob.cli.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rejob.config.yaml.InputException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://api.shop.test      | ''                      | secure:80
            http://api.shop.test       | ''                      | plain:1080
            https://localhost:6443     | ''                      | direct
            https://127.0.0.2          | ''                      | direct
            https://[::1]:6443         | ''                      | direct
            https://api.shop.test      | *                       | direct
            https://API.shop.test      | other.test, SHOP.test   | direct
            https://myshop.test        | shop.test               | secure:80
            https://shop.test          | .shop.test              | secure:80
            https://api.shop.test      | *.shop.test             | direct
            https://api.shop.test      | shop.test:443           | direct
            https://api.shop.test:6443 | shop.test:443           | secure:80
            https://192.0.2.130        | 192.0.2.128/25          | direct
            https://192.0.2.127        | 192.0.2.128/25          | secure:80
            https://192.0.2.1          | 192.0.2.1/33, a/b       | secure:80
            https://192.0.2.1          | ::/0                    | secure:80
            https://192.0.2.1          | 192.0.2.9/24            | direct
            https://api.shop.test      | 0.0.0.0/0               | secure:80
            https://[2001:db8::1]      | 2001:db8::/32           | direct
            https://[2001:db8::1]:6443 | [2001:db8:0::1]:6443    | direct
            """)
    void choosesAsGoDoes(String server, String noProxy, String chosen) throws InputException {
        var environment = Map.of(
                "HTTPS_PROXY", "secure", "https_proxy", "unused", "http_proxy", "socks5://plain", "no_proxy", noProxy);

        assertThat(Proxies.choose(server, "", environment)
                        .map(proxy -> proxy.getHost() + ":" + proxy.getPort())
                        .orElse("direct"))
                .isEqualTo(chosen);
    }

    @Test
    void aProxyThatCannotBeUsedIsNeitherPassedOverNorQuoted() {
        assertThatThrownBy(() -> Proxies.choose("https://shop.test", "https://ann:s3cret@proxy.test", Map.of()))
                .hasMessage("proxy-url: Rejob can use an http:// or socks5:// proxy, not https://.");
    }
}
