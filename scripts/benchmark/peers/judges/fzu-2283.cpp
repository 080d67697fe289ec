// A memoised solution that reads with scanf, as a contestant would write it.
#include "lines.h"

static const char *memo[19683][3];

static bool wins(int kim, int moves);

static bool every_reply_loses(int kim, int moves) {
    bool loses = count(0) > 0;
    for (int &own : cell) {
        if (own || !loses) continue;
        own = 3 - kim;
        loses = !has_line(3 - kim) && wins(kim, moves);
        own = 0;
    }
    return loses;
}

static bool wins(int kim, int moves) {
    bool found = false;
    for (int &own : cell) {
        if (own || found) continue;
        own = kim;
        found = has_line(kim) || (moves > 1 && every_reply_loses(kim, moves - 1));
        own = 0;
    }
    return found;
}

int main() {
    int cases;
    char s[10];
    if (scanf("%d", &cases) != 1) return 1;
    while (cases-- && scanf(" %c %c %c %c %c %c %c %c %c %c", s, s + 1, s + 2, s + 3, s + 4, s + 5, s + 6, s + 7,
                            s + 8, s + 9) == 10) {
        for (int i = 0; i < 9; i++) cell[i] = mark_of(s[i]);
        int kim = mark_of(s[9]);
        const char *&known = memo[code()][kim];
        if (!known) known = wins(kim, 2) ? "Kim win!" : "Cannot win!";
        puts(known);
    }
}
