package dev.tidemark.cli.terminal;

/**
 * What the reader's screen can show.
 *
 * @param width columns; {@link #UNLIMITED} for a file or a pipe, where no name is cut
 * @param colored whether to use colour
 */
public record Terminal(int width, boolean colored) {
    /** The width at which everything fits. */
    public static final int UNLIMITED = Integer.MAX_VALUE;
}
