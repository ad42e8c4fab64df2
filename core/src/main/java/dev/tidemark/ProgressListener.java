package dev.tidemark;

/** Hears how far a long read has come. Calls come from the thread that started the analysis. */
@FunctionalInterface
public interface ProgressListener {
    /** Called now and then, and once at the end, with the number of statements read so far. */
    void statementsRead(long count);
}
