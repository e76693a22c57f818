// With an argument, a Kattis interactor that asks 100,000 times. Without, the solution that answers.
#include <stdio.h>

int main(int count, char **arguments) {
    (void)arguments;
    int asks = count > 1, heard;
    for (int number = 0; number < 100000; number++) {
        if (!asks && scanf("%d", &heard) != 1) return 1;
        printf("%d\n", number);
        fflush(stdout);
        if (asks && (scanf("%d", &heard) != 1 || heard != number)) return 43;
    }
    return asks ? 42 : 0;
}
