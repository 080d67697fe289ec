// What the contestants' solutions share. Cells are 0 (empty), 1 (x) and 2 (o).
#include <cstdio>
#include <cstring>

static int cell[9];

static bool has_line(int mark) {
    static const int lines[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6},
                                    {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};
    for (auto &line : lines)
        if (cell[line[0]] == mark && cell[line[1]] == mark && cell[line[2]] == mark) return true;
    return false;
}

static int count(int mark) {
    int marks = 0;
    for (int own : cell) marks += own == mark;
    return marks;
}

static int code() {
    int number = 0;
    for (int own : cell) number = 3 * number + own;
    return number;
}

// The low two bits tell x, o and . apart, in either case, without a branch to mispredict.
static int mark_of(char symbol) {
    static const int marks[4] = {1, 0, 0, 2};
    return marks[symbol & 3];
}
