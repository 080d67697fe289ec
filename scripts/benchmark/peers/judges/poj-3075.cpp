// A memoised solution that reads with scanf, as a contestant would write it.
#include "lines.h"

static const char *memo[19683];

static bool is_final() {
    int lead = count(1) - count(2);
    if (has_line(1)) return lead == 1 && !has_line(2);
    if (has_line(2)) return lead == 0;
    return lead == 1 && count(0) == 0;
}

int main() {
    char word[16];
    while (scanf("%15s", word) == 1 && word[0] != 'e') {
        for (int i = 0; i < 9; i++) cell[i] = mark_of(word[i]);
        const char *&known = memo[code()];
        if (!known) known = is_final() ? "valid" : "invalid";
        puts(known);
    }
}
