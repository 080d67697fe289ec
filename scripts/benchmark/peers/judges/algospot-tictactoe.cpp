// A memoised solution that reads with scanf, as a contestant would write it.
#include "lines.h"

static signed char memo[19683];

// 1 if the mover loses, 2 for a draw, 3 if the mover wins.
static int value(int mover) {
    signed char &known = memo[code()];
    if (known) return known;
    if (has_line(3 - mover)) return known = 1;
    if (count(0) == 0) return known = 2;
    int best = 1;
    for (int &own : cell) {
        if (own) continue;
        own = mover;
        int result = 4 - value(3 - mover);
        own = 0;
        if (result > best) best = result;
    }
    return known = best;
}

int main() {
    int cases;
    char rows[3][8];
    if (scanf("%d", &cases) != 1) return 1;
    while (cases-- && scanf("%7s %7s %7s", rows[0], rows[1], rows[2]) == 3) {
        for (int i = 0; i < 9; i++) cell[i] = mark_of(rows[i / 3][i % 3]);
        int mover = count(1) == count(2) ? 1 : 2, result = value(mover);
        puts(result == 2 ? "TIE" : (result == 3) == (mover == 1) ? "x" : "o");
    }
}
