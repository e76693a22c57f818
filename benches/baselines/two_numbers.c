// A generator: two random numbers from the seed in its argument.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    if (count < 2) return 1;
    srand(atoi(arguments[1]));
    printf("%d %d\n", rand(), rand());
}
