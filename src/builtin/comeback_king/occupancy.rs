//! A set of small numbers that counts its members below a given one.
//!
//! It does a Fenwick tree's job with a shallow 16-way tree over a bitset: every operation takes the
//! same few steps, so no branch is mispredicted, and each step is a handful of additions.

const FAN_OUT: usize = 16;

/// For each child, the members under the children before it. Four counts share a word, so that one
/// addition serves them all.
type Node = [u64; FAN_OUT / 4];

/// `STEPS[child]` has a 1 for each later child.
static STEPS: [Node; FAN_OUT] = {
    let mut steps = [[0; FAN_OUT / 4]; FAN_OUT];
    let mut cell = 0;
    while cell < FAN_OUT * FAN_OUT {
        let (child, other) = (cell / FAN_OUT, cell % FAN_OUT);
        steps[child][other / 4] |= ((other > child) as u64) << (other % 4 * 16);
        cell += 1;
    }
    steps
};

pub struct Occupancy {
    words: Vec<u64>,
    /// From the bottom up. The counts of a third layer would not fit in 16 bits.
    layers: [Vec<Node>; 2],
    /// For each node of the upper layer, the members under those before it. There are at most 31.
    top: Vec<u32>,
}

impl Occupancy {
    /// An empty set for the numbers below `size`.
    pub fn new(size: usize) -> Self {
        let words = vec![0; size.div_ceil(64)];
        let layer = |span| vec![Node::default(); words.len().div_ceil(span)];
        let layers = [FAN_OUT, FAN_OUT * FAN_OUT].map(layer);
        Self { top: vec![0; layers[1].len()], words, layers }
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
            below += u32::from((node[child / 4] >> (child % 4 * 16)) as u16);
            (0..node.len()).for_each(|word| node[word] += STEPS[child][word]);
            index /= FAN_OUT;
        }
        for (node, count) in self.top.iter_mut().enumerate() {
            *count += u32::from(node as u32 > index as u32);
        }
        below + self.top[index]
    }
}
