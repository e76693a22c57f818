#include <stdio.h>
#include <stdlib.h>

int main(void) {
    size_t size = 32 << 20;
    volatile char *memory = malloc(size);
    if (!memory) return 1;
    for (size_t at = 0; at < size; at += 4096) memory[at] = 7;
    printf("%d\n", memory[0]);
}
