/* A bot for umatobi. Move k is the k-th of the game's legal moves, and umatobi_move_name gives what
 * the game calls it. What you print shows in `umatobi match`. */
#include "umatobi.h"

int choose(umatobi_turn *turn) {
    /* turn->position is your view, with all that you may not know blanked, and umatobi_json gives it as
     * text. To look ahead, fill the blanks in first: umatobi_guess(turn) is a whole position. */
    return umatobi_random_move(turn);
}

/* Tells umatobi which function to call, and that the bot plays a course's own game. */
UMATOBI_EXPORT(choose, .games = UMATOBI_ANY_GAME)
