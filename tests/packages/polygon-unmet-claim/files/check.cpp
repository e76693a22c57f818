#pragma GCC optimize("O0") // The header takes more than twice as long to compile with optimisation.
#include "testlib.h"

int main(int count, char **arguments) {
    registerTestlibCmd(count, arguments);
    int jury = ans.readInt(), own = ouf.readInt();
    quitf(own == jury ? _ok : _wa, "%d for %d", own, jury);
}
