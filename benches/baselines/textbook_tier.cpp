// A plain solution of tier-rank: hand out the ranks from the top, and keep those of the claimed tier.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
int main() {
  long long users, tiers;
  std::cin >> users >> tiers;
  std::vector<std::string> names(tiers);
  std::vector<long long> above(tiers), sizes(tiers);
  long long left = users;
  for (int i = 0; i < tiers; i++) {
    std::string share;
    std::cin >> names[i] >> share;
    long long amount = std::stoll(share);
    above[i] = users - left;
    sizes[i] = share.back() == '%' ? left * amount / 100 : std::min(left, amount);
    left -= sizes[i];
  }
  std::string claim;
  std::cin >> claim;
  int part = 0;
  if (claim.back() >= '1' && claim.back() <= '4') {
    part = claim.back() - '0';
    claim.pop_back();
  }
  long long first = 0, size = 0;
  for (int i = 0; i < tiers; i++)
    if (names[i] == claim) first = above[i], size = sizes[i];
  if (part > 0) {
    long long room = (size + 3) / 4, before = std::min(size, room * (part - 1));
    first += before;
    size = std::min(room, size - before);
  }
  if (left > 0) std::cout << "Invalid System\n";
  else if (size == 0) std::cout << "Liar\n";
  else std::cout << first + 1 << ' ' << first + size << '\n';
}
