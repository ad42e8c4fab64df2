package dev.tidemark.plan.file;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A model's file as a pattern of all that it could render: text is itself, a tag is anything, and a block is a choice. */
final class Program {
    /** What a step does. */
    enum Action {
        TEXT,
        ANYTHING,
        /** Go on, or else go to the target. */
        CHOOSE,
        JUMP
    }

    /** One step, which renders the piece with this index. */
    static final class Step {
        final Action action;
        final int piece;
        final String text;
        int target;

        Step(Action action, int piece, String text) {
            this.action = action;
            this.piece = piece;
            this.text = text;
        }
    }

    private static final class Block {
        final int head;
        final List<Step> exits = new ArrayList<>();

        @Nullable
        Step choice;

        Block(int head, Step choice) {
            this.head = head;
            this.choice = choice;
        }
    }

    private final List<Step> steps = new ArrayList<>();
    private final Deque<Block> blocks = new ArrayDeque<>();

    private Program() {}

    static List<Step> of(String file, List<Piece> pieces) {
        Program program = new Program();
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            if (piece.kind() == Piece.Kind.TEXT) {
                program.text(i, file, piece);
            } else if (piece.kind() == Piece.Kind.EXPRESSION && !piece.isConfig()) {
                program.add(Action.ANYTHING, i);
            } else if (piece.kind() == Piece.Kind.STATEMENT) {
                i = program.statement(pieces, i);
            }
        }
        return program.steps;
    }

    private void text(int index, String file, Piece piece) {
        String text = Squeezed.squeeze(file.substring(piece.start(), piece.end()));
        if (!text.isEmpty()) {
            steps.add(new Step(Action.TEXT, index, text));
        }
    }

    /** Adds the statement's steps, and gives the index of the last piece that it takes in. */
    private int statement(List<Piece> pieces, int index) {
        Piece piece = pieces.get(index);
        String word = piece.word();
        Block block = blocks.peek();
        if (word.equals("if") || word.equals("for")) {
            blocks.push(new Block(word.equals("for") ? steps.size() : -1, add(Action.CHOOSE, index)));
        } else if (block != null && (word.equals("elif") || word.equals("else"))) {
            endBranch(block, index);
            block.choice = word.equals("elif") || block.head >= 0 ? add(Action.CHOOSE, index) : null;
        } else if (block != null && (word.equals("endif") || word.equals("endfor"))) {
            endBranch(blocks.pop(), index);
            block.exits.forEach(exit -> exit.target = steps.size());
        } else if (word.equals("call") || word.equals("filter")) {
            add(Action.ANYTHING, index);
            return endOf(pieces, index);
        } else if (word.equals("macro") || (word.equals("set") && !piece.body().contains("="))) {
            return endOf(pieces, index);
        }
        return index;
    }

    private void endBranch(Block block, int index) {
        Step jump = add(Action.JUMP, index);
        if (block.head >= 0) {
            jump.target = block.head;
        } else {
            block.exits.add(jump);
        }
        if (block.choice != null) {
            block.choice.target = steps.size();
        }
    }

    private static int endOf(List<Piece> pieces, int start) {
        String end = "end" + pieces.get(start).word();
        int index = start;
        while (index + 1 < pieces.size() && !pieces.get(index).body().equals(end)) {
            index++;
        }
        return index;
    }

    private Step add(Action action, int piece) {
        Step step = new Step(action, piece, "");
        steps.add(step);
        return step;
    }
}
