/* umatobi.h: write a bot for umatobi in C11 or C++17. There is nothing to link.
 *
 *     #include "umatobi.h"
 *
 *     int choose(umatobi_turn *turn) {
 *         for (int move = 1; move <= umatobi_move_count(&turn->position); move++) {
 *             umatobi_position next = umatobi_after(&turn->position, move);
 *             if (umatobi_winner(&next) == turn->seat) return move;
 *         }
 *         return umatobi_random_move(turn);
 *     }
 *
 *     UMATOBI_EXPORT(choose)
 *
 * A move is a whole number from 1. What a bot prints goes to its log. Any number of a bot's
 * files may include this header, and exactly one of them exports. Names that end in an
 * underscore are private.
 */
#ifndef UMATOBI_H
#define UMATOBI_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Positions ------------------------------------------------------------------------- */

#ifdef __cplusplus
typedef enum umatobi_game : unsigned {
#else
typedef enum umatobi_game {
#endif
    UMATOBI_LEAPFROG = 1,
    UMATOBI_STONES = 2,
    UMATOBI_COUNT = 4
} umatobi_game;

/* Whichever game a course brings. A bot plays it only if `.games` lists it. It stands outside the
 * enum, so that a `switch` over the three built-in games is complete without it. */
#define UMATOBI_ANY_GAME ((umatobi_game)8)

/* The two seats, and the other answers of umatobi_winner. The opponent of `seat` is `1 - seat`. */
enum { UMATOBI_FIRST = 0, UMATOBI_SECOND = 1, UMATOBI_DRAW = 2, UMATOBI_UNFINISHED = -1 };

/* In a course's game, `to_move` is this where the referee draws the next move, as a die is rolled. */
enum { UMATOBI_CHANCE = 3 };

/* A position in any game. Copy it with `=`, and read only the member that `game` names. */
typedef struct umatobi_position {
    umatobi_game game;
    int to_move; /* A seat. The players alternate, but in a course's game one may move again. */
    union {
        /* Move k sends the mover's k-th piece from the front to the nearest empty cell ahead of
         * it. Pieces that are then two or more empty cells behind catch up. */
        struct {
            int pieces;      /* Per player. */
            int length;      /* Whoever reaches this cell wins. */
            int leader;      /* The cell of the frontmost piece, of either colour. */
            int cells[2][4]; /* By seat, front first: move k picks cells[to_move][k - 1]. */
        } leapfrog;
        /* Move k takes the next k balls and scores their sum. The higher score wins. */
        struct {
            const int *row; /* The balls that are left, front first. Valid until the game ends. */
            int left;       /* How many they are. */
            int max_take;
            int scores[2]; /* By seat. */
        } stones;
        /* Move k says the next k numbers. Whoever says the target loses. */
        struct {
            int target;
            int max_say;
            int said; /* The last number said: 0 at the start. */
        } count;
        /* Move k is the k-th of the game's legal moves. The position is a handle to the game's own,
         * and lasts until `choose` returns. */
        struct {
            const char *name;     /* Such as "othello". */
            const char *settings; /* Every setting, as in "size=6,rule=misere". */
            int max_plies; /* The referee calls the game a draw once its history is this long. */
            struct umatobi_node_ *node_;
            uint64_t turn_;
            int move_count_, winner_;
        } any;
    };
} umatobi_position;

/* The legal moves are 1 to this number, which is 0 once the game is over. */
static inline int umatobi_move_count(const umatobi_position *position);

static inline bool umatobi_is_legal(const umatobi_position *position, int move);

static inline bool umatobi_is_over(const umatobi_position *position);

/* The winner's seat, UMATOBI_DRAW, or UMATOBI_UNFINISHED while the game goes on. */
static inline int umatobi_winner(const umatobi_position *position);

/* The next four take a `const umatobi_position *` (umatobi_play: not const) and a legal move.
 * Any other move, or the wrong game, stops the bot with a message that names the calling line. */

/* Plays the move, changing the position. */
#define umatobi_play(position, move) umatobi_play_(position, move, UMATOBI_HERE_)

/* Returns the position after the move, leaving this one as it is. */
#define umatobi_after(position, move) umatobi_after_(position, move, UMATOBI_HERE_)

/* How many cells the piece travels in this move, catch-up aside. A step is 1. */
#define umatobi_leapfrog_distance(position, move) umatobi_distance_(position, move, UMATOBI_HERE_)

/* What this move scores. */
#define umatobi_stones_sum(position, move) umatobi_sum_(position, move, UMATOBI_HERE_)

/* ---- A course's own game --------------------------------------------------------------- */

/* These take a `const umatobi_position *` of UMATOBI_ANY_GAME. Their texts are UTF-8, and last as
 * long as the position. */

/* What the game calls a legal move, such as "e2e4" or "4". */
#define umatobi_move_name(position, move) umatobi_move_name_(position, move, UMATOBI_HERE_)

/* A seat's points so far, or 0 in a game without points. */
#define umatobi_score(position, seat) umatobi_score_(position, seat, UMATOBI_HERE_)

/* A double that is higher where the position looks better for the first seat. */
#define umatobi_estimate(position) umatobi_estimate_(position, UMATOBI_HERE_)

/* A uint64_t that equal positions share. */
#define umatobi_hash(position) umatobi_hash_(position, UMATOBI_HERE_)

/* The text in a cell of the board, counting from 0 at the top left. It is NULL off the board, and
 * in a game without one. */
#define umatobi_cell(position, row, column) umatobi_cell_(position, row, column, UMATOBI_HERE_)

/* Where chance is to move, how likely a legal move is beside the others, as a uint32_t. */
#define umatobi_weight(position, move) umatobi_weight_(position, move, UMATOBI_HERE_)

/* A seat's payoff as a double, once a game with payoffs is over. Otherwise it is 0. */
#define umatobi_payoff(position, seat) umatobi_payoff_(position, seat, UMATOBI_HERE_)

/* In a game with secrets, turn->position is only the bot's view, which cannot be played forward, and
 * turn->history is empty. This takes the turn, and draws a whole position that fits the view. In
 * any other game it is turn->position. It stops the bot if the game cannot guess. */
#define umatobi_guess(turn) umatobi_guess_(turn, UMATOBI_HERE_)

/* The position as the protocol describes it, in JSON. */
#define umatobi_json(position) umatobi_json_(position, UMATOBI_HERE_)

/* Frees a position before the turn ends, which keeps a deep search small. Neither it nor a copy
 * of it may be used again. This does nothing to the turn's own position, or in a built-in game. */
#define umatobi_release(position) umatobi_release_(position, UMATOBI_HERE_)

/* ---- Turns ----------------------------------------------------------------------------- */

/* What a bot knows when it is to move. The turn and its history last until `choose` returns. */
typedef struct umatobi_turn {
    umatobi_position position; /* The game is never over. */
    int seat;                  /* The bot's own. */
    const int *history;        /* Both players' moves so far, the opening included. */
    int history_length;
    bool new_game; /* Whether this is the bot's first turn in this game. */
    int move_ms;   /* The processor time that this move may take, summed over all threads. */
    void *state;   /* This game's `state_size` bytes: zero at first, then as the bot left them. */
    uint32_t (*random_)(void *stream);
    void *stream_;
    uint64_t test_seed_;
    int bank_ms; /* What is left of this game's time bank, on which a move that passes move_ms draws. */
} umatobi_turn;

/* The bot's random stream follows from the tournament's seed. A bot that takes all its chances
 * from here, and not from rand() or a clock, can be replayed. */

/* Any legal move in turn->position, each as likely. */
#define umatobi_random_move(turn) umatobi_random_move_(turn, UMATOBI_HERE_)

/* An int from 0 to bound - 1, each exactly as likely. The bound is at least 1. */
#define umatobi_random_below(turn, bound) umatobi_random_below_(turn, bound, UMATOBI_HERE_)

/* A number from 0 up to, but not including, 1. */
static inline double umatobi_random_fraction(umatobi_turn *turn);

/* 32 random bits. */
static inline uint32_t umatobi_random_bits(umatobi_turn *turn);

/* ---- Exporting a bot ------------------------------------------------------------------- */

/* What a bot knows before any game. It lasts as long as the process. */
typedef struct umatobi_setup {
    umatobi_game game;      /* The only game that this process will play. */
    umatobi_position start; /* Holds the rules, as in start.count.target. Stones has no row yet,
                             * and a course's game has only its name and settings. */
    const char *options;    /* The bot's `options` in the tournament file, or "". */
    int move_ms;
} umatobi_setup;

/* The arguments of UMATOBI_EXPORT. All but the first are optional, and given by name:
 *
 *     UMATOBI_EXPORT(choose, .games = UMATOBI_STONES | UMATOBI_COUNT, .state_size = sizeof(struct mine))
 *
 * C++ takes them only in the order in which they stand here.
 */
typedef struct umatobi_bot {
    /* Returns a legal move. Any other number, or a crash, forfeits the game. */
    int (*choose)(umatobi_turn *turn);
    /* Runs once per process, before any game and on a clock of its own: the place to read options
     * or compute a table. Returns NULL, or a message that refuses the options (a literal or a
     * static buffer). A bot without it takes no options. */
    const char *(*setup)(const umatobi_setup *setup);
    /* The games that the bot plays, joined with `|`. Left out: all but UMATOBI_ANY_GAME. */
    unsigned games;
    /* The size of turn->state, which is NULL without it. */
    size_t state_size;
    /* Frees whatever a game's state points to. A process can end without it. */
    void (*finish)(void *state);
    /* Lets the turns of many games interleave, which is much faster for a quick bot. Only for a
     * bot that keeps nothing about a game outside turn->state. */
    bool lockstep;
    /* Runs when a game that the bot has moved in is over, unless the bot forfeited it. `last` has the
     * last position, which is not over if the opponent forfeited. `winner` is a seat or UMATOBI_DRAW.
     * It has the time of one move, and nothing that it does changes the result. */
    void (*on_game_end)(umatobi_turn *last, int winner);
} umatobi_bot;

#define UMATOBI_EXPORT(...)                                                           \
    static const umatobi_bot umatobi_bot_ = {.choose = __VA_ARGS__};                  \
    static int32_t umatobi_setup_bot_(const umatobi_abi_setup_ *setup, void **bot) {  \
        return umatobi_prepare_(&umatobi_bot_, setup, bot);                           \
    }                                                                                 \
    __attribute__((visibility("default"))) umatobi_abi_plugin_ umatobi_plugin = {     \
        UMATOBI_VERSION_, sizeof(umatobi_abi_plugin_), 0,                             \
        umatobi_setup_bot_, umatobi_choose_, umatobi_finish_};                        \
    /* A field of a struct is no constant in C, so flags are set while loading. */    \
    __attribute__((constructor)) static void umatobi_load_(void) {                    \
        if (umatobi_bot_.lockstep) umatobi_plugin.flags |= UMATOBI_LOCKSTEP_;         \
        if (umatobi_bot_.on_game_end) umatobi_plugin.flags |= UMATOBI_RESULTS_;       \
        if (umatobi_bot_.games & UMATOBI_ANY_GAME)                                    \
            umatobi_plugin.flags |= UMATOBI_COURSE_GAMES_;                            \
        umatobi_plugin.flags |= UMATOBI_CHANCE_AND_SECRETS_;                          \
    }

/* ---- Unit tests ------------------------------------------------------------------------ */

/* Starting positions. The standard games are umatobi_leapfrog(3, 10) and umatobi_count(10, 3).
 * Stones borrows its row, which must outlive the position. */
static inline umatobi_position umatobi_leapfrog(int pieces, int length);
static inline umatobi_position umatobi_stones(const int *row, int balls, int max_take);
static inline umatobi_position umatobi_count(int target, int max_say);

/* A turn to pass to `choose`, with no history, no state and a repeatable random stream. */
static inline umatobi_turn umatobi_test_turn(umatobi_position position, uint64_t seed);

/* ==== A bot's author need read no further. =============================================== */

/* ---- The plugin table, as the Rust SDK's `abi` module describes it ----------------------- */

#ifndef __cplusplus
_Static_assert(sizeof(int) == sizeof(int32_t), "rows and histories are lent as arrays of int");
#define UMATOBI_ZERO_ {0}
#else
#define UMATOBI_ZERO_ {}
#endif

enum { UMATOBI_VERSION_ = 1, UMATOBI_LOCKSTEP_ = 1, UMATOBI_COURSE_GAMES_ = 2, UMATOBI_RESULTS_ = 4 };
enum { UMATOBI_CHANCE_AND_SECRETS_ = 8 };
enum { UMATOBI_MOVE_TEXT_ = 0, UMATOBI_JSON_TEXT_ = 1, UMATOBI_GRID_TEXT_ = 2 };
enum { UMATOBI_OK_, UMATOBI_UNSUPPORTED_, UMATOBI_REFUSED_, UMATOBI_FAILED_ };

typedef void umatobi_abi_report_(int32_t status, const char *message, uint32_t length);

typedef struct {
    uint32_t size, move_ms;
    const char *game, *options;
    const int *rules;
    uint32_t rules_length;
    umatobi_abi_report_ *report;
} umatobi_abi_setup_;

typedef struct {
    uint32_t size, flags;
    const int *deal, *history;
    uint32_t deal_length, history_length;
    uint32_t (*random)(void *stream);
    void *stream;
} umatobi_abi_turn_;

typedef struct {
    uint32_t version, size;
    uint64_t flags;
    int32_t (*setup)(const umatobi_abi_setup_ *setup, void **bot);
    int32_t (*choose)(void *bot, void **game, const umatobi_abi_turn_ *turn, int64_t *choice);
    void (*finish)(void *bot, void *game);
} umatobi_abi_plugin_;

typedef struct {
    uint32_t to_move, move_count;
    int32_t winner;
    uint32_t flags;
} umatobi_abi_status_;

typedef struct {
    uint32_t version, size;
    void *(*start)(const char *settings, uint64_t deal, umatobi_abi_status_ *status);
    void *(*after)(const void *position, uint32_t choice, umatobi_abi_status_ *status);
    void (*release)(void *position);
    int64_t (*text)(const void *position, uint32_t what, uint32_t choice, char *buffer, uint32_t room);
    int32_t (*scores)(const void *position, int32_t (*scores)[2]);
    int32_t (*estimate)(const void *position, double *estimate);
    int32_t (*hash)(const void *position, uint64_t *hash);
    int32_t (*equal)(const void *position, const void *other);
    int32_t (*weights)(const void *position, uint32_t *weights);
    int32_t (*payoff_range)(const void *position, double (*range)[2]);
    int32_t (*payoffs)(const void *position, double (*payoffs)[2]);
    void *(*read_view)(const char *text, uint32_t is_to_move);
    void *(*guess)(const void *view, uint32_t seed, umatobi_abi_status_ *status);
} umatobi_abi_game_;

typedef struct {
    umatobi_abi_setup_ base;
    const umatobi_abi_game_ *game;
    const char *settings;
    uint32_t max_plies;
} umatobi_abi_course_setup_;

typedef struct {
    umatobi_abi_turn_ base;
    uint32_t seat, move_count, bank_ms, to_move;
    int32_t winner;
} umatobi_abi_full_turn_;

typedef struct {
    umatobi_abi_full_turn_ base;
    const char *view;
} umatobi_abi_view_turn_;

/* ---- Failing --------------------------------------------------------------------------- */

#define UMATOBI_TEXT_(line) #line
#define UMATOBI_LINE_(line) UMATOBI_TEXT_(line)
#define UMATOBI_HERE_ __FILE__ ":" UMATOBI_LINE_(__LINE__)

/* Weak, so that all of a bot's files share one. It is null in a unit test. */
__attribute__((weak, visibility("hidden"))) umatobi_abi_report_ *umatobi_report_;

__attribute__((noreturn, cold, format(printf, 2, 3)))
static inline void umatobi_fail_(const char *place, const char *format, ...) {
    char reason[128], message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    snprintf(message, sizeof message, "failed at %s: %s", place, reason);
    fflush(stdout);
    fprintf(stderr, "%s\n", message);
    if (umatobi_report_) umatobi_report_(UMATOBI_FAILED_, message, (uint32_t)strlen(message));
    abort();
}

static inline void umatobi_check_range_(const char *place, const char *name, int value, int most) {
    if (value < 1 || value > most) umatobi_fail_(place, "%s must be 1 to %d, not %d", name, most, value);
}

static inline void umatobi_check_move_(const umatobi_position *position, int move, const char *place) {
    if (umatobi_is_legal(position, move)) return;
    int count = umatobi_move_count(position);
    if (count == 0) umatobi_fail_(place, "move %d was played after the game had ended", move);
    umatobi_fail_(place, "move %d was played where the legal moves are 1 to %d", move, count);
}

static inline void *umatobi_zeroed_(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) umatobi_fail_("umatobi.h", "there is no memory for %zu bytes", size);
    return memory;
}

/* ---- A course's game, through the table that the harness lends --------------------------- */

/* A position that the table made, with the texts that the bot has asked for. */
typedef struct umatobi_node_ {
    struct umatobi_node_ *previous, *next;
    void *handle;
    char **names; /* By move, from 0. */
    int name_count;
    uint32_t *weights;
    char *json;
    char *grid;   /* The cells' texts, one after the other. */
    char **cells; /* Where each of them starts. */
    int *rows;    /* The index in `cells` of each row's first cell, and then their number. */
    int row_count;
} umatobi_node_;

/* How far the bot's own copy has followed one game. The handle is null until the bot looks ahead. */
typedef struct {
    void *handle;
    uint32_t plies;
} umatobi_followed_;

typedef struct {
    const umatobi_abi_game_ *table;
    uint64_t turns; /* How many have begun or ended, which tells a position of an earlier turn. */
    const umatobi_abi_full_turn_ *turn;
    umatobi_followed_ *followed;
    umatobi_node_ root;   /* The turn's own position. Its handle is that of `followed`. */
    umatobi_node_ *nodes; /* All others, to be freed when the turn ends. */
    bool locked;
} umatobi_course_state_;

/* Weak, so that all of a bot's files share one. */
__attribute__((weak, visibility("hidden"))) umatobi_course_state_ umatobi_course_;

/* A bot may search in several threads. This spins, as <pthread.h> would take names from the bot. */
static inline void umatobi_lock_(void) {
    while (__atomic_test_and_set(&umatobi_course_.locked, __ATOMIC_ACQUIRE)) continue;
}

static inline void umatobi_unlock_(void) { __atomic_clear(&umatobi_course_.locked, __ATOMIC_RELEASE); }

/* If the game's own code is at fault, the harness has ended the process before this. */
static inline void umatobi_check_call_(bool succeeded, const char *place) {
    if (!succeeded) umatobi_fail_(place, "the bot's copy of the game refused this; run `umatobi game check`");
}

/* The text of the turn's view, or NULL in a game without secrets. */
static inline const char *umatobi_view_(void) {
    const umatobi_abi_view_turn_ *turn = (const umatobi_abi_view_turn_ *)umatobi_course_.turn;
    return turn->base.base.size >= sizeof *turn ? turn->view : NULL;
}

/* Reads the view, or plays the moves that the bot's copy has not seen yet. Returns the handle. */
static inline void *umatobi_follow_(const umatobi_position *root, const char *place) {
    const umatobi_abi_game_ *table = umatobi_course_.table;
    const umatobi_abi_full_turn_ *turn = umatobi_course_.turn;
    umatobi_followed_ *followed = umatobi_course_.followed;
    if (umatobi_view_()) {
        if (followed->handle) table->release(followed->handle);
        followed->handle = table->read_view(umatobi_view_(), turn->winner == UMATOBI_UNFINISHED);
        umatobi_check_call_(followed->handle != NULL, place);
        return followed->handle;
    }
    umatobi_abi_status_ status = {turn->to_move, turn->move_count, UMATOBI_UNFINISHED, 0};
    if (!followed->handle) {
        uint64_t deal = 0;
        for (uint32_t half = turn->base.deal_length; half--;) deal = deal << 32 | (uint32_t)turn->base.deal[half];
        followed->handle = table->start(root->any.settings, deal, &status);
        umatobi_check_call_(followed->handle != NULL, place);
    }
    while (followed->plies < turn->base.history_length) {
        void *next = table->after(followed->handle, (uint32_t)turn->base.history[followed->plies++], &status);
        umatobi_check_call_(next != NULL, place);
        table->release(followed->handle);
        followed->handle = next;
    }
    if (turn->move_count && (status.to_move != turn->to_move || status.move_count != turn->move_count))
        umatobi_fail_(place, "the bot's copy of the game is not at the referee's position; run `umatobi game check`");
    return followed->handle;
}

static inline void umatobi_check_alive_(const umatobi_position *position, const char *place) {
    if (position->game != UMATOBI_ANY_GAME) umatobi_fail_(place, "this game is not a course's own");
    if (!position->any.node_ || position->any.turn_ != umatobi_course_.turns)
        umatobi_fail_(place, "a position of a course's game lasts only for its turn; start from turn->position");
}

static inline umatobi_node_ *umatobi_node_of_(const umatobi_position *position, const char *place) {
    umatobi_check_alive_(position, place);
    umatobi_node_ *node = position->any.node_;
    if (node == &umatobi_course_.root) {
        umatobi_lock_();
        if (!node->handle) node->handle = umatobi_follow_(position, place);
        umatobi_unlock_();
    }
    return node;
}

/* Makes a position of the handle that the table has just made from `position`. */
static inline umatobi_position umatobi_adopt_(umatobi_position position, void *handle, umatobi_abi_status_ status) {
    umatobi_node_ *node = (umatobi_node_ *)umatobi_zeroed_(sizeof *node);
    node->handle = handle;
    umatobi_lock_();
    node->next = umatobi_course_.nodes;
    if (node->next) node->next->previous = node;
    umatobi_course_.nodes = node;
    umatobi_unlock_();
    position.to_move = (int)status.to_move;
    position.any.node_ = node;
    position.any.move_count_ = (int)status.move_count;
    position.any.winner_ = status.winner;
    return position;
}

/* This stays out of line and takes a copy, so that searches of the built-in games do not pay for it. */
__attribute__((noinline, cold, unused))
static umatobi_position umatobi_after_any_(umatobi_position position, int move, const char *place) {
    umatobi_abi_status_ status;
    void *handle = umatobi_course_.table->after(umatobi_node_of_(&position, place)->handle, (uint32_t)move, &status);
    umatobi_check_call_(handle != NULL, place);
    return umatobi_adopt_(position, handle, status);
}

static inline umatobi_position umatobi_guess_(umatobi_turn *turn, const char *place) {
    if (turn->position.game != UMATOBI_ANY_GAME || !umatobi_view_()) return turn->position;
    const umatobi_abi_game_ *table = umatobi_course_.table;
    const void *view = umatobi_node_of_(&turn->position, place)->handle;
    umatobi_abi_status_ status;
    void *handle = table->guess ? table->guess(view, umatobi_random_bits(turn), &status) : NULL;
    if (!handle) umatobi_fail_(place, "this game has no `guess`; choose from the view alone");
    return umatobi_adopt_(turn->position, handle, status);
}

static inline void umatobi_free_texts_(umatobi_node_ *node) {
    free(node->weights);
    free(node->json);
    for (int index = 0; index < node->name_count; index++) free(node->names[index]);
    free(node->names);
    free(node->grid);
    free(node->cells);
    free(node->rows);
}

static inline void umatobi_free_node_(umatobi_node_ *node) {
    umatobi_lock_();
    *(node->previous ? &node->previous->next : &umatobi_course_.nodes) = node->next;
    if (node->next) node->next->previous = node->previous;
    umatobi_unlock_();
    umatobi_course_.table->release(node->handle);
    umatobi_free_texts_(node);
    free(node);
}

static inline void umatobi_release_(const umatobi_position *position, const char *place) {
    if (position->game != UMATOBI_ANY_GAME) return;
    umatobi_check_alive_(position, place);
    if (position->any.node_ != &umatobi_course_.root) umatobi_free_node_(position->any.node_);
}

/* Returns a text that the caller frees. */
static inline char *umatobi_read_text_(const umatobi_node_ *node, uint32_t what, int move, const char *place) {
    for (uint32_t room = what == UMATOBI_MOVE_TEXT_ ? 32 : 1024;;) {
        char *text = (char *)umatobi_zeroed_((size_t)room + 1);
        int64_t length = umatobi_course_.table->text(node->handle, what, (uint32_t)move, text, room);
        umatobi_check_call_(length >= 0, place);
        if (length <= room) return text;
        free(text);
        room = (uint32_t)length;
    }
}

static inline const char *umatobi_move_name_(const umatobi_position *position, int move, const char *place) {
    umatobi_node_ *node = umatobi_node_of_(position, place);
    umatobi_check_move_(position, move, place);
    umatobi_lock_();
    if (!node->names) {
        node->name_count = position->any.move_count_;
        node->names = (char **)umatobi_zeroed_((size_t)node->name_count * sizeof(char *));
    }
    char **name = &node->names[move - 1];
    if (!*name) *name = umatobi_read_text_(node, UMATOBI_MOVE_TEXT_, move, place);
    umatobi_unlock_();
    return *name;
}

static inline const char *umatobi_json_(const umatobi_position *position, const char *place) {
    umatobi_node_ *node = umatobi_node_of_(position, place);
    umatobi_lock_();
    if (!node->json) node->json = umatobi_read_text_(node, UMATOBI_JSON_TEXT_, 0, place);
    umatobi_unlock_();
    return node->json;
}

static inline uint32_t umatobi_weight_(const umatobi_position *position, int move, const char *place) {
    umatobi_node_ *node = umatobi_node_of_(position, place);
    umatobi_check_move_(position, move, place);
    if (position->to_move != UMATOBI_CHANCE) return 1;
    umatobi_lock_();
    if (!node->weights) {
        node->weights = (uint32_t *)umatobi_zeroed_((size_t)position->any.move_count_ * sizeof(uint32_t));
        umatobi_check_call_(umatobi_course_.table->weights(node->handle, node->weights) >= 0, place);
    }
    umatobi_unlock_();
    return node->weights[move - 1] ? node->weights[move - 1] : 1;
}

static inline double umatobi_payoff_(const umatobi_position *position, int seat, const char *place) {
    const void *handle = umatobi_node_of_(position, place)->handle;
    if (seat != UMATOBI_FIRST && seat != UMATOBI_SECOND) umatobi_fail_(place, "%d is no seat", seat);
    const umatobi_abi_game_ *table = umatobi_course_.table;
    double payoffs[2] = {0, 0};
    if (!position->any.move_count_ && table->size >= sizeof *table && table->payoffs)
        umatobi_check_call_(table->payoffs(handle, &payoffs) >= 0, place);
    return payoffs[seat];
}

/* Decodes in place the JSON string that starts at `text`, and returns where its closing quote
 * was. Tables escape only ASCII. */
static inline char *umatobi_decode_(char *text) {
    char *in = text;
    for (; *in && *in != '"'; in++) {
        unsigned code = (unsigned char)*in;
        if (code == '\\' && in[1]) {
            const char *letters = "bfnrt", *letter = strchr(letters, *++in);
            code = (unsigned char)(letter ? "\b\f\n\r\t"[letter - letters] : *in);
            int digits = 0;
            if (*in == 'u' && sscanf(in + 1, "%4x%n", &code, &digits) == 1) in += digits;
        }
        *text++ = (char)code;
    }
    char *end = *in ? in : in - 1;
    *text = 0;
    return end;
}

static inline void umatobi_read_grid_(umatobi_node_ *node, const char *place) {
    node->grid = umatobi_read_text_(node, UMATOBI_GRID_TEXT_, 0, place);
    /* Each row and each cell takes at least one byte. */
    size_t most = strlen(node->grid) + 1;
    node->cells = (char **)umatobi_zeroed_(most * sizeof(char *));
    node->rows = (int *)umatobi_zeroed_(most * sizeof(int));
    int count = 0;
    for (char *at = node->grid + (node->grid[0] == '['); *at; at++) {
        if (*at == '[') node->rows[node->row_count++] = count;
        if (*at == '"') at = umatobi_decode_(node->cells[count++] = at + 1);
    }
    node->rows[node->row_count] = count;
}

static inline const char *umatobi_cell_(const umatobi_position *position, int row, int column,
                                        const char *place) {
    umatobi_node_ *node = umatobi_node_of_(position, place);
    umatobi_lock_();
    if (!node->grid) umatobi_read_grid_(node, place);
    umatobi_unlock_();
    if (row < 0 || row >= node->row_count) return NULL;
    if (column < 0 || column >= node->rows[row + 1] - node->rows[row]) return NULL;
    return node->cells[node->rows[row] + column];
}

static inline int umatobi_score_(const umatobi_position *position, int seat, const char *place) {
    const void *handle = umatobi_node_of_(position, place)->handle;
    if (seat != UMATOBI_FIRST && seat != UMATOBI_SECOND) umatobi_fail_(place, "%d is no seat", seat);
    int32_t scores[2] = {0, 0};
    int32_t has_scores = umatobi_course_.table->scores(handle, &scores);
    umatobi_check_call_(has_scores >= 0, place);
    return has_scores ? scores[seat] : 0;
}

static inline double umatobi_estimate_(const umatobi_position *position, const char *place) {
    const void *handle = umatobi_node_of_(position, place)->handle;
    double estimate = 0;
    umatobi_check_call_(umatobi_course_.table->estimate(handle, &estimate) >= 0, place);
    return estimate;
}

static inline uint64_t umatobi_hash_(const umatobi_position *position, const char *place) {
    const void *handle = umatobi_node_of_(position, place)->handle;
    uint64_t hash = 0;
    umatobi_check_call_(umatobi_course_.table->hash(handle, &hash) >= 0, place);
    return hash;
}

/* Makes `position` the turn's own, without running the game's rules. */
static inline void umatobi_begin_turn_(umatobi_position *position, umatobi_followed_ *followed,
                                       const umatobi_abi_full_turn_ *turn) {
    umatobi_course_.turn = turn;
    umatobi_course_.followed = followed;
    position->to_move = (int)turn->to_move;
    position->any.node_ = &umatobi_course_.root;
    position->any.turn_ = ++umatobi_course_.turns;
    position->any.move_count_ = (int)turn->move_count;
    position->any.winner_ = turn->move_count ? UMATOBI_UNFINISHED : turn->winner;
}

static inline void umatobi_end_turn_(void) {
    umatobi_course_.turns++;
    if (!umatobi_course_.root.handle) return;
    while (umatobi_course_.nodes) umatobi_free_node_(umatobi_course_.nodes);
    umatobi_free_texts_(&umatobi_course_.root);
    memset(&umatobi_course_.root, 0, sizeof umatobi_course_.root);
}

/* ---- The rules ------------------------------------------------------------------------- */

static inline umatobi_position umatobi_blank_(umatobi_game game) {
    umatobi_position blank = UMATOBI_ZERO_;
    blank.game = game;
    return blank;
}

static inline umatobi_position umatobi_leapfrog(int pieces, int length) {
    umatobi_check_range_(__func__, "pieces", pieces, 4);
    umatobi_check_range_(__func__, "length", length, 100);
    umatobi_position start = umatobi_blank_(UMATOBI_LEAPFROG);
    start.leapfrog.pieces = pieces;
    start.leapfrog.length = length;
    start.leapfrog.leader = -1;
    for (int rank = 0; rank < 2 * pieces; rank++) start.leapfrog.cells[rank % 2][rank / 2] = -1 - rank;
    return start;
}

static inline umatobi_position umatobi_stones(const int *row, int balls, int max_take) {
    umatobi_check_range_(__func__, "max_take", max_take, 100);
    if (balls < 0) umatobi_fail_(__func__, "a row cannot have %d balls", balls);
    umatobi_position start = umatobi_blank_(UMATOBI_STONES);
    start.stones.row = row;
    start.stones.left = balls;
    start.stones.max_take = max_take;
    return start;
}

static inline umatobi_position umatobi_count(int target, int max_say) {
    umatobi_check_range_(__func__, "target", target, 10000);
    umatobi_check_range_(__func__, "max_say", max_say, 100);
    umatobi_position start = umatobi_blank_(UMATOBI_COUNT);
    start.count.target = target;
    start.count.max_say = max_say;
    return start;
}

static inline int umatobi_min_(int a, int b) { return a < b ? a : b; }

static inline int umatobi_move_count(const umatobi_position *position) {
    switch ((int)position->game) {
    case UMATOBI_LEAPFROG:
        return position->leapfrog.leader < position->leapfrog.length ? position->leapfrog.pieces : 0;
    case UMATOBI_STONES:
        return umatobi_min_(position->stones.left, position->stones.max_take);
    case UMATOBI_COUNT:
        return umatobi_min_(position->count.target - position->count.said, position->count.max_say);
    case UMATOBI_ANY_GAME:
        return position->any.move_count_;
    }
    return 0;
}

static inline bool umatobi_is_legal(const umatobi_position *position, int move) {
    return move >= 1 && move <= umatobi_move_count(position);
}

static inline bool umatobi_is_over(const umatobi_position *position) {
    return umatobi_move_count(position) == 0;
}

static inline int umatobi_winner(const umatobi_position *position) {
    if (!umatobi_is_over(position)) return UMATOBI_UNFINISHED;
    if (position->game == UMATOBI_LEAPFROG) return 1 - position->to_move;
    if (position->game == UMATOBI_COUNT) return position->to_move;
    if (position->game == UMATOBI_ANY_GAME) return position->any.winner_;
    const int *scores = position->stones.scores;
    return scores[0] == scores[1] ? UMATOBI_DRAW : scores[0] > scores[1] ? UMATOBI_FIRST : UMATOBI_SECOND;
}

static inline int umatobi_distance_(const umatobi_position *position, int move, const char *place) {
    if (position->game != UMATOBI_LEAPFROG) umatobi_fail_(place, "this game is not leapfrog");
    umatobi_check_move_(position, move, place);
    /* Catch-up keeps the line within 15 cells. Bit 16 stands for the piece that moves. */
    int origin = position->leapfrog.cells[position->to_move][move - 1] - 16;
    uint32_t occupied = 0;
    for (int k = 0; k < position->leapfrog.pieces; k++) {
        occupied |= 1u << (position->leapfrog.cells[0][k] - origin);
        occupied |= 1u << (position->leapfrog.cells[1][k] - origin);
    }
    return __builtin_ctz(~(occupied >> 16));
}

static inline void umatobi_leap_(umatobi_position *position, int move, const char *place) {
    int (*cells)[4] = position->leapfrog.cells, *own = cells[position->to_move];
    int pieces = position->leapfrog.pieces, k = move - 1;
    int landing = own[k] + umatobi_distance_(position, move, place);
    for (; k > 0 && own[k - 1] < landing; k--) own[k] = own[k - 1];
    own[k] = landing;
    if (landing > position->leapfrog.leader) position->leapfrog.leader = landing;

    /* Catch-up visits both players' pieces from the front to the back. */
    int next[2] = {0, 0}, ahead = position->leapfrog.leader;
    for (int rank = 0; rank < 2 * pieces; rank++) {
        int seat = next[0] == pieces || (next[1] < pieces && cells[1][next[1]] > cells[0][next[0]]);
        int *cell = &cells[seat][next[seat]++];
        if (ahead - *cell > 2) *cell = ahead - 1;
        ahead = *cell;
    }
}

static inline int umatobi_sum_(const umatobi_position *position, int move, const char *place) {
    if (position->game != UMATOBI_STONES) umatobi_fail_(place, "this game is not stones");
    umatobi_check_move_(position, move, place);
    int sum = 0;
    for (int ball = 0; ball < move; ball++) sum += position->stones.row[ball];
    return sum;
}

static inline void umatobi_play_(umatobi_position *position, int move, const char *place) {
    umatobi_check_move_(position, move, place);
    switch ((int)position->game) {
    case UMATOBI_LEAPFROG:
        umatobi_leap_(position, move, place);
        break;
    case UMATOBI_STONES:
        position->stones.scores[position->to_move] += umatobi_sum_(position, move, place);
        position->stones.row += move;
        position->stones.left -= move;
        break;
    case UMATOBI_COUNT:
        position->count.said += move;
        break;
    case UMATOBI_ANY_GAME:
        *position = umatobi_after_any_(*position, move, place);
        return;
    }
    position->to_move = 1 - position->to_move;
}

static inline umatobi_position umatobi_after_(const umatobi_position *position, int move, const char *place) {
    umatobi_position next = *position;
    umatobi_play_(&next, move, place);
    return next;
}

/* ---- Chance: the same draws as in the Rust SDK ----------------------------------------- */

static inline umatobi_turn umatobi_test_turn(umatobi_position position, uint64_t seed) {
    umatobi_turn turn = UMATOBI_ZERO_;
    turn.position = position;
    turn.seat = position.to_move;
    turn.new_game = true;
    turn.move_ms = 1000;
    turn.test_seed_ = seed;
    return turn;
}

static inline uint32_t umatobi_random_bits(umatobi_turn *turn) {
    if (turn->random_) return turn->random_(turn->stream_);
    /* A unit test has no harness to lend a stream, and uses SplitMix64. */
    uint64_t mixed = turn->test_seed_ += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    return (uint32_t)((mixed ^ mixed >> 27) * 0x94D049BB133111EBu >> 32);
}

static inline double umatobi_random_fraction(umatobi_turn *turn) {
    uint64_t low = umatobi_random_bits(turn);
    uint64_t high = umatobi_random_bits(turn);
    return (double)((low | high << 32) >> 11) * 0x1p-53;
}

static inline int umatobi_random_below_(umatobi_turn *turn, int bound, const char *place) {
    if (bound < 1) umatobi_fail_(place, "there is nothing to choose from");
    /* Lemire's method: scale by multiplying, and reject the few draws that would bias it. */
    for (uint32_t range = (uint32_t)bound;;) {
        uint64_t scaled = (uint64_t)umatobi_random_bits(turn) * range;
        uint32_t fraction = (uint32_t)scaled;
        if (fraction >= range || fraction >= -range % range) return (int)(scaled >> 32);
    }
}

static inline int umatobi_random_move_(umatobi_turn *turn, const char *place) {
    return 1 + umatobi_random_below_(turn, umatobi_move_count(&turn->position), place);
}

/* ---- From the table to the bot --------------------------------------------------------- */

/* What the table's `bot` points to. */
typedef struct {
    const umatobi_bot *bot;
    umatobi_setup setup;
} umatobi_prepared_;

/* What the table's `game` points to. The deal is copied, so that a bot can keep positions. */
typedef struct {
    umatobi_position position;
    int plies;
    umatobi_followed_ followed;
    void *state;
    int deal[];
} umatobi_playing_;

static inline umatobi_position umatobi_join_course_(const umatobi_abi_course_setup_ *setup) {
    umatobi_course_.table = setup->game;
    umatobi_position start = umatobi_blank_(UMATOBI_ANY_GAME);
    start.any.name = setup->base.game;
    start.any.settings = setup->settings;
    start.any.max_plies = (int)setup->max_plies;
    start.any.winner_ = UMATOBI_UNFINISHED;
    return start;
}

static inline bool umatobi_read_rules_(const umatobi_abi_setup_ *setup, umatobi_position *start) {
    const int *rules = setup->rules;
    if (setup->size >= sizeof(umatobi_abi_course_setup_))
        *start = umatobi_join_course_((const umatobi_abi_course_setup_ *)setup);
    else if (!strcmp(setup->game, "leapfrog") && setup->rules_length >= 2)
        *start = umatobi_leapfrog(rules[0], rules[1]);
    else if (!strcmp(setup->game, "stones") && setup->rules_length >= 1)
        *start = umatobi_stones(NULL, 0, rules[0]);
    else if (!strcmp(setup->game, "count") && setup->rules_length >= 2)
        *start = umatobi_count(rules[0], rules[1]);
    else
        return false;
    return true;
}

static inline int32_t umatobi_prepare_(const umatobi_bot *bot, const umatobi_abi_setup_ *setup, void **out) {
    umatobi_report_ = setup->report;
    umatobi_position start;
    if (!umatobi_read_rules_(setup, &start)) return UMATOBI_UNSUPPORTED_;
    unsigned games = bot->games ? bot->games : ~(unsigned)UMATOBI_ANY_GAME;
    if (!(games & start.game)) return UMATOBI_UNSUPPORTED_;

    umatobi_prepared_ *prepared = (umatobi_prepared_ *)umatobi_zeroed_(sizeof *prepared);
    umatobi_prepared_ filled = {bot, {start.game, start, setup->options, (int)setup->move_ms}};
    *prepared = filled;
    const char *refusal = setup->options[0] ? "this bot takes no options" : NULL;
    if (bot->setup) refusal = bot->setup(&prepared->setup);
    if (refusal) {
        setup->report(UMATOBI_REFUSED_, refusal, (uint32_t)strlen(refusal));
        free(prepared);
        return UMATOBI_REFUSED_;
    }
    *out = prepared;
    return UMATOBI_OK_;
}

static inline umatobi_playing_ *umatobi_begin_(const umatobi_prepared_ *prepared,
                                               const umatobi_abi_turn_ *lent) {
    size_t deal_size = lent->deal_length * sizeof(int);
    umatobi_playing_ *playing = (umatobi_playing_ *)umatobi_zeroed_(sizeof *playing + deal_size);
    playing->position = prepared->setup.start;
    if (playing->position.game == UMATOBI_STONES) {
        playing->position.stones.row = (const int *)memcpy(playing->deal, lent->deal, deal_size);
        playing->position.stones.left = (int)lent->deal_length;
    }
    if (prepared->bot->state_size) playing->state = umatobi_zeroed_(prepared->bot->state_size);
    return playing;
}

static inline int32_t umatobi_choose_(void *bot, void **game, const umatobi_abi_turn_ *lent, int64_t *move) {
    const umatobi_prepared_ *prepared = (const umatobi_prepared_ *)bot;
    bool new_game = !*game;
    if (new_game) *game = umatobi_begin_(prepared, lent);
    umatobi_playing_ *playing = (umatobi_playing_ *)*game;
    int plies = (int)lent->history_length;
    const umatobi_abi_full_turn_ *full = lent->size >= sizeof *full ? (const umatobi_abi_full_turn_ *)lent : NULL;
    bool is_course = playing->position.game == UMATOBI_ANY_GAME;
    if (is_course)
        umatobi_begin_turn_(&playing->position, &playing->followed, full);
    else
        while (playing->plies < plies) umatobi_play(&playing->position, lent->history[playing->plies++]);

    umatobi_turn turn = {
        .position = playing->position,
        .seat = full ? (int)full->seat : playing->position.to_move,
        .history = lent->history,
        .history_length = plies,
        .new_game = new_game,
        .move_ms = prepared->setup.move_ms,
        .state = playing->state,
        .random_ = lent->random,
        .stream_ = lent->stream,
        .test_seed_ = 0,
        .bank_ms = full ? (int)full->bank_ms : 0,
    };
    if (full && full->winner != UMATOBI_UNFINISHED)
        prepared->bot->on_game_end(&turn, full->winner);
    else
        *move = prepared->bot->choose(&turn);
    if (is_course) umatobi_end_turn_();
    return UMATOBI_OK_;
}

static inline void umatobi_finish_(void *bot, void *game) {
    const umatobi_prepared_ *prepared = (const umatobi_prepared_ *)bot;
    umatobi_playing_ *playing = (umatobi_playing_ *)game;
    if (!playing) return;
    if (prepared->bot->finish) prepared->bot->finish(playing->state);
    if (playing->followed.handle) umatobi_course_.table->release(playing->followed.handle);
    free(playing->state);
    free(playing);
}

#endif
