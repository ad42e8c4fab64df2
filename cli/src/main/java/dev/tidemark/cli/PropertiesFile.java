package dev.tidemark.cli;

import dev.tidemark.error.InvalidInputException;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The file that {@code --jdbc-properties} names. {@link Properties} takes any text, and would hand the driver a key file
 * as names or a Windows path without its backslashes, so such lines are refused first. No message quotes a line.
 */
final class PropertiesFile {
    private static final Pattern NOTHING = Pattern.compile("\\s*([#!]|$)");
    private static final Pattern SETTING = Pattern.compile("\\s*[A-Za-z][\\w.-]*\\s*[=:]");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\=:#! nr]|u\\p{XDigit}{4})");

    private PropertiesFile() {}

    static Map<String, String> read(Path file) {
        if (Files.notExists(file)) {
            throw new InvalidInputException(file + " does not exist. Check --jdbc-properties.");
        }
        String text = SettingsText.read(file);
        check(file, text.lines().toList());
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, String> settings = new TreeMap<>();
        properties.stringPropertyNames().forEach(name -> settings.put(name, properties.getProperty(name)));
        return settings;
    }

    private static void check(Path file, List<String> lines) {
        boolean continued = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (!continued && NOTHING.matcher(line).lookingAt()) {
                continue;
            }
            String place = file + ", line " + (i + 1) + ": ";
            if (line.indexOf(SettingsText.UNDECODED) >= 0) {
                throw new InvalidInputException(place + "the text is not UTF-8. Save the file in UTF-8.");
            }
            if (!continued && !SETTING.matcher(line).lookingAt()) {
                throw new InvalidInputException(place + "this is not a property. Write one name=value on each line.");
            }
            String unescaped = ESCAPE.matcher(line).replaceAll("_");
            int backslash = unescaped.indexOf('\\');
            continued = backslash >= 0;
            if (continued && backslash < unescaped.length() - 1) {
                throw new InvalidInputException(
                        place + "a single backslash would be lost. Double each one, or write a path with slashes.");
            }
        }
    }
}
