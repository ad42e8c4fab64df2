package dev.tidemark.format;

import java.util.HexFormat;

/**
 * Keeps users' text from steering a terminal or reordering a line: each control character is spelled out as an escape.
 * It does not escape for HTML, Markdown or SQL.
 */
public final class Printable {
    private Printable() {}

    /** The text on one line, with line breaks and tabs spelled out too. */
    public static String line(String text) {
        return spellOut(text, "");
    }

    /** The text with its line breaks, as line feeds, and its tabs. */
    public static String block(String text) {
        return spellOut(text.replace("\r\n", "\n"), "\n\t");
    }

    private static String spellOut(String text, String kept) {
        StringBuilder result = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isControl(c) && kept.indexOf(c) < 0) {
                result.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                result.append(c);
            }
        }
        return result.toString();
    }

    private static boolean isControl(char c) {
        boolean separatorOrBidiOverride = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
        return Character.isISOControl(c) || separatorOrBidiOverride;
    }
}
