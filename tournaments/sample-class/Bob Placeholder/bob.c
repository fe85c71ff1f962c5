/* Takes the best sum in stones, and guesses in the other games. */
#include "umatobi.h"

int choose(umatobi_turn *turn) {
    const umatobi_position *position = &turn->position;
    if (position->game != UMATOBI_STONES) return umatobi_random_move(turn);
    int best = 1;
    for (int take = 2; take <= umatobi_move_count(position); take++) {
        if (umatobi_stones_sum(position, take) > umatobi_stones_sum(position, best)) best = take;
    }
    return best;
}

UMATOBI_EXPORT(choose)
