/* A bot with every option. Its "move" is whatever the test asks about in `options`. */
#include "umatobi.h"

struct mine {
    int turns;
};

static const umatobi_setup *settings;
static int finished_turns;

static const char *setup(const umatobi_setup *given) {
    settings = given;
    return given->options[0] ? NULL : "ask me something";
}

static void finish(void *state) { finished_turns += ((struct mine *)state)->turns; }

static bool asked(const char *question) { return !strcmp(settings->options, question); }

static int choose(umatobi_turn *turn) {
    struct mine *mine = turn->state;
    mine->turns++;
    if (asked("turns")) return 100 * finished_turns + 10 * mine->turns + turn->new_game;
    if (asked("below")) return umatobi_random_below(turn, 1500000000);
    if (asked("fraction")) return (int)(umatobi_random_fraction(turn) * 1e9);
    if (asked("settings")) return turn->move_ms + settings->start.stones.max_take;
    if (asked("last")) return 10 * turn->history[turn->history_length - 1] + turn->seat;
    /* The turn's position is the bot's own copy to play on. */
    umatobi_play(&turn->position, 1);
    return turn->position.stones.scores[turn->seat];
}

UMATOBI_EXPORT(choose, .setup = setup, .games = UMATOBI_STONES | UMATOBI_COUNT, .lockstep = true,
               .state_size = sizeof(struct mine), .finish = finish)
