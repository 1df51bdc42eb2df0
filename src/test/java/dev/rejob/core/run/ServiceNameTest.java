package dev.rejob.core.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceNameTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://shop:pw@shop-db:5432/x | shop-db      | true
            SHOP-DB                           | shop-db      | true
            --host=db                         | db           | true
            mysql -hdb                        | db           | true
            ${HOST:-db}                       | db           | true
            user%40db                         | db           | true
            a\\ndb                            | db           | true
            db-0.db-headless                  | db-headless  | true
            $(SHOP_DB_SERVICE_HOST)           | shop-db      | true
            db.data.svc.cluster.local         | db.data      | true
            db-0.db.data                      | db.data      | true
            shop-db                           | db           | false
            dbx                               | db           | false
            db data                           | db.data      | false
            """)
    void aServiceIsAddressedByAWord(String text, String service, boolean addressed) {
        List<String> found = new ArrayList<>();

        ServiceName.forEachIn(text, "shop", name -> found.add(name.seenFrom("shop")));

        assertThat(found.contains(service)).isEqualTo(addressed);
    }
}
