//! A set of small numbers that counts its members below a given one: a Fenwick tree over a bitset.

pub struct Occupancy {
    words: Vec<u64>,
    /// `counts[i]` is the number of members in the `lowest_bit(i)` words before word `i`.
    counts: Vec<u32>,
}

impl Occupancy {
    /// An empty set for the numbers below `size`.
    pub fn new(size: usize) -> Self {
        let words = size.div_ceil(64);
        Self { words: vec![0; words], counts: vec![0; words] }
    }

    pub fn insert(&mut self, member: usize) {
        self.words[member / 64] |= 1 << (member % 64);
        let mut node = member / 64 + 1;
        while let Some(count) = self.counts.get_mut(node) {
            *count += 1;
            node += lowest_bit(node);
        }
    }

    pub fn count_below(&self, bound: usize) -> u32 {
        let mut count = (self.words[bound / 64] & ((1 << (bound % 64)) - 1)).count_ones();
        let mut node = bound / 64;
        while node > 0 {
            count += self.counts[node];
            node -= lowest_bit(node);
        }
        count
    }
}

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}
