package dev.tidemark.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmountsTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0 B",
        "0.0000001, 107 B",
        "0.5, 512 MB",
        "0.99, 1.0 GB",
        "99.96, 100 GB",
        "999.4, 999 GB",
        "1536, 1.5 TB",
        "3e9, '2,861 PB'"
    })
    void sizes(double gigabytes, String shown) {
        assertThat(Amounts.gigabytes(gigabytes)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({"PT0.42S, 0.4 s", "PT75S, 75 s", "PT210S, 3.5 min", "PT2H, 2.0 h"})
    void times(Duration time, String shown) {
        assertThat(Amounts.duration(time)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({"1204.4, USD, '$1,204'", "3.5, EUR, 3.50 EUR", "3.5, '', 3.50"})
    void money(double amount, String currency, String shown) {
        assertThat(Amounts.money(amount, currency)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({"0, 0%", "0.001, <1%", "0.5, 50%", "0.999, >99%", "1, 100%"})
    void shares(double share, String shown) {
        assertThat(Amounts.percent(share)).isEqualTo(shown);
    }
}
