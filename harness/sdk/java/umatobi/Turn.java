package umatobi;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * All that a bot is told about one turn. A bot is a class with a method {@code choose(Turn)}, which
 * returns a move as a String or an int. If it has a method {@code onGameEnd(Turn)}, that is given the
 * last position of each game, with its result.
 */
public final class Turn {
    /** The game's name. */
    public final String game;
    /** The game's settings, as in {@code rules.get("target").asInt()}. */
    public final Json rules;
    /** The position, as in {@code position.get("row").get(0).asInt()}. */
    public final Json position;
    /** 0 for the first player, and 1 for the second. */
    public final int seat;
    /** The moves to choose from. In the built-in games they are "1", "2" and so on. */
    public final List<String> legal;
    /** All moves so far, those of the opening and of chance included. In a game with secrets it is empty. */
    public final List<String> history;
    /** Whether this is the bot's first turn of a game. */
    public final boolean newGame;
    /** A bot that takes all its chances from this can be replayed. */
    public final Random random;
    /** The milliseconds left in the time bank, or 0 if there is none. */
    public final int bankMs;
    /** "win", "draw" or "loss" once the game is over, and null before. There are no legal moves then. */
    public final String result;
    /** Whether the game is over because the opponent forfeited. */
    public final boolean forfeit;

    /** Reads a line of the protocol, which a unit test may write too. */
    public Turn(String line) {
        Json turn = Json.parse(line);
        game = turn.get("game").asString();
        rules = turn.get("rules");
        position = turn.get("position");
        seat = turn.get("seat").asInt();
        result = turn.has("result") ? turn.get("result").asString() : null;
        forfeit = result != null && turn.get("forfeit").asBoolean();
        legal = result == null ? moves(turn.get("legal")) : List.of();
        history = turn.has("history") ? moves(turn.get("history")) : List.of();
        newGame = result == null && turn.get("new_game").asBoolean();
        // Random's first draws are alike for seeds that are alike, so the seed is mixed first.
        random = new Random(new SplittableRandom(turn.get("seed").asLong()).nextLong());
        bankMs = turn.has("bank_ms") ? turn.get("bank_ms").asInt() : 0;
    }

    /** Any one of the legal moves. */
    public String randomMove() {
        return legal.get(random.nextInt(legal.size()));
    }

    private static List<String> moves(Json list) {
        return list.asList().stream().map(Json::asString).collect(Collectors.toList());
    }
}
