package dev.rejob.admission.wire;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressProbeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OWN This dry run reached Rejob from 192.0.2.1       | 192.0.2.1
            'OWN This dry run reached Rejob from '              |
            OTHER This dry run reached Rejob from 192.0.2.1     |
            OTHER OWN This dry run reached Rejob from 192.0.2.1 |
            OWN Rejob had no room to read this request.         |
            HTTP 201                                            |
            """)
    void onlyTheDenialOfRejobsOwnEntryNamesAnAddress(String reply, String address) {
        String message = reply.replace("OWN", "admission webhook \"caller-address.rejob.dev\" denied the request:")
                .replace("OTHER", "admission webhook \"other.example.com\" denied the request:");

        assertThat(AddressProbe.address(message).orElse(null)).isEqualTo(address);
    }
}
