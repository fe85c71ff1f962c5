/* A bot for umatobi. A move is a whole number from 1, and what you print shows in `umatobi match`. */
#include "umatobi.h"

/* Move k sends your k-th piece from the front to the nearest empty cell ahead of it. */
static int play_leapfrog(umatobi_turn *turn) {
    /* Win now if we can. To do better: does our move let the opponent win? */
    for (int piece = 1; piece <= umatobi_move_count(&turn->position); piece++) {
        umatobi_position next = umatobi_after(&turn->position, piece);
        if (umatobi_is_over(&next)) return piece;
    }
    return umatobi_random_move(turn);
}

/* Move k takes the next k balls, and scores their sum. */
static int play_stones(umatobi_turn *turn) {
    /* Take the most points now. To do better: what does that leave for the opponent? */
    const umatobi_position *position = &turn->position;
    int best = 1;
    for (int take = 2; take <= umatobi_move_count(position); take++) {
        if (umatobi_stones_sum(position, take) > umatobi_stones_sum(position, best)) best = take;
    }
    return best;
}

/* Move k says the next k numbers. Whoever says the target loses. */
static int play_count(umatobi_turn *turn) {
    /* Stop short of the target. To do better: which numbers are good to stop on? */
    int left = turn->position.count.target - turn->position.count.said;
    int say = umatobi_random_move(turn);
    return say == left && say > 1 ? say - 1 : say;
}

int choose(umatobi_turn *turn) {
    switch (turn->position.game) {
    case UMATOBI_LEAPFROG:
        return play_leapfrog(turn);
    case UMATOBI_STONES:
        return play_stones(turn);
    default:
        return play_count(turn);
    }
}

/* Tells umatobi which function to call. */
UMATOBI_EXPORT(choose)
