//! A set of small numbers that counts its members below a given one.
//!
//! It does a Fenwick tree's job with a 16-way tree over a bitset: every operation takes the same
//! few steps, so no branch is mispredicted, and each step is a handful of additions.

const FAN_OUT: usize = 16;

/// A count for each child, two to a word, so that one addition serves both.
type Node = [u64; FAN_OUT / 2];

/// `STEPS[child]` has a 1 for each later child.
static STEPS: [Node; FAN_OUT] = {
    let mut steps = [[0; FAN_OUT / 2]; FAN_OUT];
    let mut cell = 0;
    while cell < FAN_OUT * FAN_OUT {
        let (child, other) = (cell / FAN_OUT, cell % FAN_OUT);
        steps[child][other / 2] |= ((other > child) as u64) << (other % 2 * 32);
        cell += 1;
    }
    steps
};

pub struct Occupancy {
    words: Vec<u64>,
    /// From the bottom up. A node holds, for each child, the members under the children before it.
    layers: Vec<Vec<Node>>,
}

impl Occupancy {
    /// An empty set for the numbers below `size`.
    pub fn new(size: usize) -> Self {
        let words = vec![0; size.div_ceil(64)];
        let mut layers = Vec::new();
        let mut width = words.len();
        while width > 1 {
            width = width.div_ceil(FAN_OUT);
            layers.push(vec![Node::default(); width]);
        }
        Self { words, layers }
    }

    /// Adds a new member, and returns how many are below it.
    #[inline(always)]
    pub fn insert(&mut self, member: usize) -> u32 {
        let mut index = member / 64;
        let bit = 1 << (member % 64);
        let mut below = (self.words[index] & (bit - 1)).count_ones();
        self.words[index] |= bit;
        for layer in &mut self.layers {
            let node = &mut layer[index / FAN_OUT];
            let child = index % FAN_OUT;
            below += (node[child / 2] >> (child % 2 * 32)) as u32;
            node.iter_mut().zip(&STEPS[child]).for_each(|(count, step)| *count += step);
            index /= FAN_OUT;
        }
        below
    }
}
