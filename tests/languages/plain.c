/* A bot with every default. */
#include "umatobi.h"

int choose(umatobi_turn *turn) { return umatobi_random_move(turn); }

UMATOBI_EXPORT(choose)
