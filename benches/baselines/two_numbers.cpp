// A generator: two random numbers from the seed in its argument.
#include <bits/stdc++.h>

int main(int count, char **arguments) {
    if (count < 2) return 1;
    std::mt19937 random(std::stoi(arguments[1]));
    std::cout << random() % 1000 << ' ' << random() % 1000 << '\n';
}
