/* Plays the first move that wins at once, or else the last legal move. */
#include "umatobi.h"

static int choose(umatobi_turn *turn) {
    int last = umatobi_move_count(&turn->position);
    for (int move = 1; move <= last; move++) {
        umatobi_position next = umatobi_after(&turn->position, move);
        if (umatobi_winner(&next) == turn->seat) return move;
    }
    return last;
}

UMATOBI_EXPORT(choose, .games = UMATOBI_ANY_GAME, .lockstep = true)
