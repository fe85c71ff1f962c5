/* Does not build: a semicolon is missing. */
#include "umatobi.h"

int choose(umatobi_turn *turn) { return umatobi_random_move(turn) }

UMATOBI_EXPORT(choose)
