#pragma GCC optimize("O0") // The header takes more than twice as long to compile with optimisation.
#include "testlib.h"

int main(int count, char **arguments) {
    registerInteraction(count, arguments);
    int secret = inf.readInt(), tries = 0, guess;
    do {
        guess = ouf.readInt(1, 100);
        tries++;
        std::cout << (guess < secret ? "higher" : guess > secret ? "lower" : "right") << std::endl;
    } while (guess != secret);
    tout << tries << std::endl;
    quitf(_ok, "found");
}
