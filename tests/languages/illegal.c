/* Sets up plain.c as the harness would, then plays an illegal move from this second file. */
#include "umatobi.h"

extern umatobi_abi_plugin_ umatobi_plugin;

static void report(int32_t status, const char *message, uint32_t length) {
    printf("%d %.*s\n", status, (int)length, message);
    fflush(stdout);
}

int main(void) {
    void *bot;
    umatobi_abi_setup_ setup = {sizeof setup, 1000, "count", "", (int[]){10, 3}, 2, report};
    umatobi_plugin.setup(&setup, &bot);
    umatobi_turn turn = umatobi_test_turn(umatobi_count(10, 3), 7);
    printf("%u\n", umatobi_random_bits(&turn));
    umatobi_play(&turn.position, 4);
}
