/* A bot for umatobi. Move k is the k-th of the game's legal moves, and umatobi_move_name gives what
 * the game calls it. What you print shows in `umatobi match`. */
#include "umatobi.h"

int choose(umatobi_turn *turn) {
    /* Win now if we can. To do better: does our move let the opponent win? A player may move twice
     * in a row, so read `next.to_move` to see whose turn it is. */
    for (int move = 1; move <= umatobi_move_count(&turn->position); move++) {
        umatobi_position next = umatobi_after(&turn->position, move);
        if (umatobi_winner(&next) == turn->seat) return move;
    }
    return umatobi_random_move(turn);
}

/* Tells umatobi which function to call, and that the bot plays a course's own game. */
UMATOBI_EXPORT(choose, .games = UMATOBI_ANY_GAME)
