#pragma GCC optimize("O0") // The header takes more than twice as long to compile with optimisation.
#include "testlib.h"

int main(int count, char **arguments) {
    registerTestlibCmd(count, arguments);
    int length = inf.readInt();
    std::vector<int> numbers = inf.readInts(length);
    int jury = numbers[ans.readInt(1, length) - 1], own = numbers[ouf.readInt(1, length) - 1];
    if (own > jury) quitf(_fail, "the answer is no maximum");
    if (own < jury) quitf(_wa, "%d is less than %d", own, jury);
    quitf(_ok, "%d", own);
}
