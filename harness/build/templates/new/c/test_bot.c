#include <assert.h>

#include "bot.c"

int main(void) {
    /* It takes the good balls, and leaves the bad one. */
    int row[] = {1, 10, -10};
    umatobi_turn turn = umatobi_test_turn(umatobi_stones(row, 3, 3), 0);
    assert(choose(&turn) == 2);

    puts("ok");
    return 0;
}
