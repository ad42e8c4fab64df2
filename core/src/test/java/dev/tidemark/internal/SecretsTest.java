package dev.tidemark.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.spi.LiveOptions;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        jdbc:databricks://h:443;UID=token;PWD=abc123;ssl=1 | jdbc:databricks://h:443;UID=token;PWD=***;ssl=1
        ;OAuth2Secret=abc123;Auth_AccessToken={a;b}        | ;OAuth2Secret=***;Auth_AccessToken=***
        /?user=u&password=abc%21&private_key_base64=MIIE== | /?user=u&password=***&private_key_base64=***
        {"token": "abc 123", "role": "R"}                  | {"token": ***, "role": "R"}
        https://user:abc123@proxy/                         | https://user:***@proxy/
        Authorization: Bearer abcdefghijklmnopqrstuvwxyz   | Authorization: Bearer ***
        Incorrect username or password was specified.      | Incorrect username or password was specified.
        """)
    void masksWhatIsWrittenLikeACredential(String text, String masked) {
        assertThat(new Secrets(Set.of()).scrub(text)).isEqualTo(masked);
    }

    @Test
    void masksKnownValuesAsTheyAreAndUrlEncoded() {
        assertThat(new Secrets(Set.of("open sesame!", "")).scrub("sent open sesame! as open+sesame%21"))
                .isEqualTo("sent *** as ***");
    }

    @Test
    void findsTheCredentialsOfAConnection() {
        Properties properties = new Properties();
        properties.putAll(Map.of("user", "ana", "PWD", "one", "private_key_pwd", "two", "private_key_file", "k.p8"));

        assertThat(LiveOptions.secretsIn("jdbc:x://host;token=three;role=r", properties))
                .containsExactlyInAnyOrder("one", "two", "three");
    }
}
