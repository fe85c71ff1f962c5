#include "umatobi.h"

int choose(umatobi_turn *turn) {
    for (int move = 1; move <= umatobi_move_count(&turn->position); move++) {
        umatobi_position next = umatobi_after(&turn->position, move);
        if (umatobi_winner(&next) == turn->seat) return move;
    }
    return umatobi_random_move(turn);
}

UMATOBI_EXPORT(choose)
