#pragma GCC optimize("O0") // The header takes more than twice as long to compile with optimisation.
#include "testlib.h"

int main(int count, char **arguments) {
    registerTestlibCmd(count, arguments);
    int tries = ouf.readInt();
    quitf(tries <= 7 ? _ok : _wa, "%d tries", tries);
}
