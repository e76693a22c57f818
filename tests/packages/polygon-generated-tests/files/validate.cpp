#pragma GCC optimize("O0") // The header takes more than twice as long to compile with optimisation.
#include "testlib.h"

int main(int count, char **arguments) {
    registerValidation(count, arguments);
    int length = inf.readInt(1, 50, "length");
    inf.readEoln();
    inf.readInts(length, -100, 100, "numbers");
    inf.readEoln();
    inf.readEof();
}
