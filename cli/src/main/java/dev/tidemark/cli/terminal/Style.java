package dev.tidemark.cli.terminal;

import dev.tidemark.plan.Verdict;

/** The few ways in which text stands out. Colour only ever repeats what the words say. */
enum Style {
    PLAIN(""),
    BOLD("1"),
    DIM("2"),
    RED("31"),
    GREEN("32"),
    YELLOW("33"),
    CYAN("36");

    private final String code;

    Style(String code) {
        this.code = code;
    }

    static Style of(Verdict verdict) {
        return switch (verdict) {
            case SAFE -> GREEN;
            case CONDITIONAL -> YELLOW;
            case KEEP_TABLE -> RED;
            case UNKNOWN -> PLAIN;
        };
    }

    String paint(String text) {
        return this == PLAIN || text.isEmpty() ? text : "\033[" + code + "m" + text + "\033[0m";
    }
}
