/* Describes positions by the rules of umatobi.h. mod.rs gives the format. */
#include "umatobi.h"

static int read_list(int *numbers) {
    int length;
    if (scanf("%d", &length) != 1) exit(1);
    for (int i = 0; i < length; i++)
        if (scanf("%d", &numbers[i]) != 1) exit(1);
    return length;
}

static void print_list(const char *before, const int *numbers, int length) {
    printf("%s[", before);
    for (int i = 0; i < length; i++) printf(i ? ",%d" : "%d", numbers[i]);
    printf("]");
}

static void describe(const umatobi_position *position) {
    int gains[100], count = umatobi_move_count(position), winner = umatobi_winner(position);
    for (int move = 1; move <= count; move++) {
        gains[move - 1] = position->game == UMATOBI_LEAPFROG ? umatobi_leapfrog_distance(position, move)
                          : position->game == UMATOBI_STONES ? umatobi_stones_sum(position, move)
                                                             : move;
    }
    printf("{\"to_move\":%d,\"over\":%s,", position->to_move, umatobi_is_over(position) ? "true" : "false");
    if (winner != UMATOBI_UNFINISHED) printf("\"winner\":%d,", winner);
    print_list("\"gains\":", gains, count);
    switch (position->game) {
    case UMATOBI_LEAPFROG:
        print_list(",\"state\":[", position->leapfrog.cells[UMATOBI_FIRST], position->leapfrog.pieces);
        print_list(",", position->leapfrog.cells[UMATOBI_SECOND], position->leapfrog.pieces);
        print_list(",", &position->leapfrog.leader, 1);
        break;
    case UMATOBI_STONES:
        print_list(",\"state\":[", position->stones.row, position->stones.left);
        print_list(",", position->stones.scores, 2);
        break;
    case UMATOBI_COUNT:
        print_list(",\"state\":[", &position->count.said, 1);
        break;
    }
    puts("]}");
    fflush(stdout);
}

int main(void) {
    static int rules[2], row[10000], history[10000];
    char game[16];
    while (scanf("%15s", game) == 1) {
        read_list(rules);
        int balls = read_list(row), plies = read_list(history);
        umatobi_position position = !strcmp(game, "leapfrog") ? umatobi_leapfrog(rules[0], rules[1])
                                    : !strcmp(game, "stones") ? umatobi_stones(row, balls, rules[0])
                                                              : umatobi_count(rules[0], rules[1]);
        for (int ply = 0; ply < plies; ply++) position = umatobi_after(&position, history[ply]);
        describe(&position);
    }
}
