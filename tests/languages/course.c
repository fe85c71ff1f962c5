/* Answers a question about a position of a course's game. Its options are the question. */
#include "umatobi.h"

static const char *question;

static const char *setup(const umatobi_setup *given) {
    question = given->options;
    const umatobi_position *start = &given->start;
    return strcmp(start->any.name, "pile") || strcmp(start->any.settings, "coins=9,fault=none") ? "lost" : NULL;
}

static bool is(const char *text, const char *expected) { return text && !strcmp(text, expected); }

/* Returns the number of the first text that is wrong, or 0. */
static int check_texts(const umatobi_position *position) {
    const char *first = umatobi_move_name(position, 1), *second = umatobi_move_name(position, 2);
    if (!is(first, "take1") || !is(second, "take2")) return 1;
    if (!is(umatobi_cell(position, 0, 0), "\"[\\\n\t蛙]") || !is(umatobi_cell(position, 0, 1), "")) return 2;
    if (umatobi_cell(position, 0, 2) || umatobi_cell(position, 1, 0) || umatobi_cell(position, -1, 0)) return 3;
    if (strlen(umatobi_cell(position, 2, 0)) != 2000 || umatobi_cell(position, 3, 0)) return 4;
    return 0;
}

static int choose(umatobi_turn *turn) {
    const umatobi_position *position = &turn->position;
    if (is(question, "count")) return 10 * turn->seat + umatobi_move_count(position);
    if (is(question, "texts")) return check_texts(position);

    umatobi_position again = umatobi_after(position, 2), passed = umatobi_after(position, 1);
    if (is(question, "movers")) return 10 * again.to_move + passed.to_move;
    if (is(question, "scores")) return 10 * umatobi_score(&again, 0) + umatobi_score(&again, 1);
    if (is(question, "estimate")) return (int)umatobi_estimate(&again);
    umatobi_position twin = umatobi_after(position, 2);
    int hashes = 10 * (umatobi_hash(&again) == umatobi_hash(&twin)) + (umatobi_hash(&again) == umatobi_hash(&passed));
    umatobi_release(&passed);
    umatobi_release(&twin);
    umatobi_release(position);
    return hashes;
}

UMATOBI_EXPORT(choose, .setup = setup, .games = UMATOBI_ANY_GAME)
