import umatobi.Json;
import umatobi.Turn;

/** A bot for umatobi. A move is a whole number from 1, and what you print shows in `umatobi match`. */
public class Bot {
    /** umatobi calls this on each of your turns. */
    public int choose(Turn turn) {
        switch (turn.game) {
            case "leapfrog":
                return playLeapfrog(turn);
            case "stones":
                return playStones(turn);
            default:
                return playCount(turn);
        }
    }

    /** Move k sends your k-th piece from the front to the nearest empty cell ahead of it. */
    private int playLeapfrog(Turn turn) {
        // Any piece. To do better: `turn.position.get("cells")` says where each seat's pieces are.
        return Integer.parseInt(turn.randomMove());
    }

    /** Move k takes the next k balls, and scores their sum. */
    private int playStones(Turn turn) {
        // Take the most points now. To do better: what does that leave for the opponent?
        Json row = turn.position.get("row");
        int best = 1;
        int bestSum = Integer.MIN_VALUE;
        int sum = 0;
        for (int take = 1; take <= turn.legal.size(); take++) {
            sum += row.get(take - 1).asInt();
            if (sum > bestSum) {
                best = take;
                bestSum = sum;
            }
        }
        return best;
    }

    /** Move k says the next k numbers. Whoever says the target loses. */
    private int playCount(Turn turn) {
        // Stop short of the target. To do better: which numbers are good to stop on?
        int left = turn.rules.get("target").asInt() - turn.position.get("said").asInt();
        int say = Integer.parseInt(turn.randomMove());
        return say == left && say > 1 ? say - 1 : say;
    }
}
