/* Looks two moves ahead: its own, and the opponent's best reply. It sees no trap beyond that. */
#include <limits.h>

#include "umatobi.h"

/* More than any lead in points. */
enum { WIN = 100000000 };

/* How good the position looks for `seat`. */
static int estimate(const umatobi_position *position, int seat) {
    int winner = umatobi_winner(position);
    if (winner == seat) return WIN;
    if (winner == 1 - seat) return -WIN;
    if (position->game != UMATOBI_STONES) return 0;
    return position->stones.scores[seat] - position->stones.scores[1 - seat];
}

/* The same, after the opponent has made the reply that is worst for `seat`. */
static int after_best_reply(const umatobi_position *position, int seat) {
    if (umatobi_is_over(position)) return estimate(position, seat);
    int worst = INT_MAX;
    for (int reply = 1; reply <= umatobi_move_count(position); reply++) {
        umatobi_position next = umatobi_after(position, reply);
        int value = estimate(&next, seat);
        if (value < worst) worst = value;
    }
    return worst;
}

int choose(umatobi_turn *turn) {
    int best = 1, highest = INT_MIN, equals = 0;
    for (int move = 1; move <= umatobi_move_count(&turn->position); move++) {
        umatobi_position next = umatobi_after(&turn->position, move);
        int value = after_best_reply(&next, turn->seat);
        if (value > highest) {
            highest = value;
            equals = 0;
        }
        /* The n-th of equally good moves takes over with chance 1/n, so each is as likely. */
        if (value == highest && umatobi_random_below(turn, ++equals) == 0) best = move;
    }
    return best;
}

/* It keeps nothing between turns, so many games can share it at once. */
UMATOBI_EXPORT(choose, .lockstep = true)
