// The sum of two numbers, as a contestant would start any solution.
#include <bits/stdc++.h>
using namespace std;

int main() {
    vector<long long> numbers(2);
    for (auto &number : numbers) cin >> number;
    sort(numbers.begin(), numbers.end());
    cout << accumulate(numbers.begin(), numbers.end(), 0LL) << '\n';
}
