#include "umatobi.h"

/* points[n] is what the mover collects from the last n balls with perfect play. */
static int points[10001];

int choose(umatobi_turn *turn) {
    const int *row = turn->position.stones.row;
    int left = turn->position.stones.left, total = 0, best = 1;
    for (int n = 1; n <= left; n++) {
        total += row[left - n];
        best = 1;
        for (int take = 2; take <= n && take <= turn->position.stones.max_take; take++) {
            if (points[n - take] < points[n - best]) best = take;
        }
        points[n] = total - points[n - best];
    }
    return best;
}

UMATOBI_EXPORT(choose, .games = UMATOBI_STONES)
