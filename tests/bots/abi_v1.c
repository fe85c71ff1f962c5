/* Version 1 of the plugin table, spelt out without the SDK. Plugins built like this must play in
 * every release, so this file never changes. It plays only if all that it is given is right. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct setup {
    uint32_t size, move_ms;
    const char *game, *options;
    const int32_t *rules;
    uint32_t rules_length;
    void (*report)(int32_t status, const char *message, uint32_t length);
};

struct turn {
    uint32_t size, flags;
    const int32_t *deal;
    const uint32_t *history;
    uint32_t deal_length, history_length;
    uint32_t (*random)(void *stream);
    void *stream;
};

struct table {
    uint32_t version, size;
    uint64_t flags;
    int32_t (*setup)(const struct setup *setup, void **bot);
    int32_t (*choose)(void *bot, void **game, const struct turn *turn, int64_t *choice);
    void (*finish)(void *bot, void *game);
};

enum { OK = 0, UNSUPPORTED = 1, REFUSED = 2, FAILED = 3, LOCKSTEP = 1 };

static int32_t setup(const struct setup *setup, void **bot) {
    if (strcmp(setup->game, "stones") != 0) return UNSUPPORTED;
    if (strcmp(setup->options, "pinned") != 0) return setup->report(REFUSED, "say pinned!", 10), REFUSED;
    *bot = (void *)setup;
    return setup->size >= sizeof *setup && setup->move_ms == 750 && setup->rules_length == 1 ? OK : FAILED;
}

/* Plays as the random agent does. */
static int32_t choose(void *bot, void **game, const struct turn *turn, int64_t *choice) {
    const struct setup *setup = bot;
    uint32_t *seen = *game ? *game : (*game = calloc(1, sizeof *seen));
    uint32_t left = turn->deal_length;
    if (turn->size < sizeof *turn || left != 9 || turn->deal[0] != -1000 || turn->deal[8] != 7) return FAILED;
    if (*seen != 0 && turn->history_length != *seen + 2) return FAILED;
    *seen = turn->history_length;
    for (uint32_t ply = 0; ply < turn->history_length; ply++) left -= turn->history[ply];
    uint32_t moves = left < (uint32_t)setup->rules[0] ? left : (uint32_t)setup->rules[0];
    *choice = 1 + (((uint64_t)turn->random(turn->stream) * moves) >> 32);
    return OK;
}

static void finish(void *bot, void *game) {
    (void)bot;
    free(game);
}

__attribute__((visibility("default")))
const struct table umatobi_plugin = {/* version */ 1, sizeof(struct table), LOCKSTEP, setup, choose, finish};
