package dev.tidemark.cli.terminal;

import java.util.ArrayList;
import java.util.List;

/** Measures and cuts text in terminal columns, of which East Asian characters and emoji take two. */
final class TextWidth {
    private static final String CUT = "..";
    private static final int[][] WIDE_RANGES = {
        {0x1100, 0x115F},
        {0x2E80, 0xA4CF},
        {0xAC00, 0xD7A3},
        {0xF900, 0xFAFF},
        {0xFE30, 0xFE6F},
        {0xFF00, 0xFF60},
        {0xFFE0, 0xFFE6},
        {0x1F300, 0x1FAFF},
        {0x20000, 0x3FFFD}
    };

    private TextWidth() {}

    static int of(String text) {
        return text.codePoints().map(TextWidth::of).sum();
    }

    private static int of(int codePoint) {
        int type = Character.getType(codePoint);
        if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
            return 0;
        }
        for (int[] range : WIDE_RANGES) {
            if (codePoint >= range[0] && codePoint <= range[1]) {
                return 2;
            }
        }
        return 1;
    }

    static String cutEnd(String text, int width) {
        return of(text) <= width ? text : prefix(text, width - CUT.length()) + CUT;
    }

    /** For models' names, which tend to share their starts and differ in their ends. */
    static String cutMiddle(String text, int width) {
        if (of(text) <= width) {
            return text;
        }
        String start = prefix(text, (width - CUT.length()) / 2);
        return start + CUT + reverse(prefix(reverse(text), width - CUT.length() - of(start)));
    }

    /** Breaks at spaces, and inside a word only when it is longer than a line. */
    static List<String> wrap(String text, int width) {
        List<String> lines = new ArrayList<>();
        String rest = text;
        for (String fits = prefix(rest, width); fits.length() < rest.length(); fits = prefix(rest, width)) {
            int space = rest.lastIndexOf(' ', fits.length());
            if (space > 0 && Character.isDigit(rest.charAt(space - 1)) && rest.lastIndexOf(' ', space - 1) > 0) {
                // A figure stays with its unit.
                space = rest.lastIndexOf(' ', space - 1);
            }
            lines.add(space > 0 ? rest.substring(0, space) : fits);
            rest = rest.substring(space > 0 ? space + 1 : fits.length());
        }
        lines.add(rest);
        return lines;
    }

    private static String prefix(String text, int width) {
        int end = 0;
        int used = 0;
        while (end < text.length()) {
            int codePoint = text.codePointAt(end);
            used += of(codePoint);
            if (used > width) {
                break;
            }
            end += Character.charCount(codePoint);
        }
        return text.substring(0, end);
    }

    private static String reverse(String text) {
        return new StringBuilder(text).reverse().toString();
    }
}
