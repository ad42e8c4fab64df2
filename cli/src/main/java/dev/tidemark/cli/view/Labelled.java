package dev.tidemark.cli.view;

/**
 * A fact or a piece of code under its title.
 *
 * @param label our own words
 * @param text plain text that may hold anything
 */
public record Labelled(String label, String text) {}
