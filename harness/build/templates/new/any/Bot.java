import umatobi.Turn;

/** A bot for umatobi. What you print shows in `umatobi match`. */
public class Bot {
    /** umatobi calls this on each of your turns. Return one of `turn.legal`. */
    public String choose(Turn turn) {
        // Any move. To do better: print `turn.position` to see how the game describes it.
        return turn.randomMove();
    }
}
