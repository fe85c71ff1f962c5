// Plays the highest legal move, and uses every argument of UMATOBI_EXPORT.
#include <vector>

#include "umatobi.h"

using Moves = std::vector<int>;

static int choose(umatobi_turn *turn) {
    Moves *&played = *static_cast<Moves **>(turn->state);
    if (turn->new_game) played = new Moves;
    played->push_back(umatobi_move_count(&turn->position));
    return played->back();
}

static const char *setup(const umatobi_setup *) { return nullptr; }

static void finish(void *state) { delete *static_cast<Moves **>(state); }

UMATOBI_EXPORT(choose, .setup = setup, .games = UMATOBI_LEAPFROG | UMATOBI_STONES | UMATOBI_COUNT,
               .state_size = sizeof(Moves *), .finish = finish, .lockstep = true)
