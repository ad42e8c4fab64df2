package dev.tidemark.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the leading numbers of version strings such as {@code 1.11.0rc1}. */
final class Versions {
    private static final Pattern MAJOR_MINOR = Pattern.compile("v?(\\d{1,6})\\.(\\d{1,6})");

    record MajorMinor(int major, int minor) {}

    private Versions() {}

    static Optional<MajorMinor> majorMinor(String version) {
        Matcher matcher = MAJOR_MINOR.matcher(version);
        return matcher.lookingAt()
                ? Optional.of(new MajorMinor(Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2))))
                : Optional.empty();
    }

    static int compare(MajorMinor version, int major, int minor) {
        return version.major() == major
                ? Integer.compare(version.minor(), minor)
                : Integer.compare(version.major(), major);
    }
}
