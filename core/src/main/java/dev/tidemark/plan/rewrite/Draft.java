package dev.tidemark.plan.rewrite;

import dev.tidemark.model.Identifier;
import dev.tidemark.plan.bind.BoundModel;
import dev.tidemark.plan.file.Edits;
import java.util.List;

/**
 * A model's file together with the SQL that it compiles to.
 *
 * @param origin the edits that made the file from its author's
 * @param added the output columns that those edits added
 */
public record Draft(BoundModel model, String file, Edits origin, List<Identifier> added) {
    public static Draft of(BoundModel model, String file) {
        return new Draft(model, file, new Edits(file), List.of());
    }
}
