// Usage: gen COUNT LEAST GREATEST
#pragma GCC optimize("O0") // The header takes more than twice as long to compile with optimisation.
#include "testlib.h"

int main(int count, char **arguments) {
    registerGen(count, arguments, 1);
    std::vector<int> numbers(opt<int>(1));
    for (int &number : numbers) number = rnd.next(opt<int>(2), opt<int>(3));
    println(numbers.size());
    println(numbers);
}
