package dev.tidemark.cli.html;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import dev.tidemark.format.Printable;
import dev.tidemark.format.ReportWriter;
import dev.tidemark.report.Report;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;

/** Writes one self-contained page. Its content security policy lets it load nothing and run only its own script. */
public final class HtmlReport implements ReportWriter {
    /** Creates the writer. */
    public HtmlReport() {}

    @Override
    public void write(Report report, Writer out) throws IOException {
        String script = resource("page.js");
        Map<String, String> assets =
                Map.of("style", resource("page.css"), "script", script, "scriptHash", sha256(script));
        try {
            Mustache.compiler()
                    .emptyStringIsFalse(true)
                    .withEscaper(text -> Escapers.HTML.escape(Printable.block(text)))
                    .withLoader(name -> new StringReader(resource(name + ".mustache")))
                    .compile(resource("page.mustache"))
                    .execute(new Page(report), assets, out);
        } catch (com.samskivert.mustache.MustacheException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw e;
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
            // Browsers hash a script after turning its line ends into line feeds.
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        }
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
