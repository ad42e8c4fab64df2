package dev.tidemark.cache;

import dev.tidemark.spi.LiveHistory;
import java.nio.file.Path;

/** Saves a {@link LiveHistory} from being read again for days that no longer change. */
public final class HistoryCache {
    private HistoryCache() {}

    /**
     * A history that gives the same statements as this one, but takes each whole UTC day that ended at least seven
     * days before the end of the window from the folder, and stores the days that are missing there. The folder is
     * created when needed, and any number of processes, projects and accounts may share it. It holds parts of
     * statements' text. Days that have not been used for 30 days are deleted.
     */
    public static LiveHistory around(LiveHistory history, Path folder) {
        return new CachedHistory(history, folder);
    }
}
