//! Rewrites and drops bytes a window at a time, in loops that the compiler vectorises.
//!
//! The loops go by index. Without link-time optimisation, `zip` can stay a call that hides their length.
#![expect(clippy::needless_range_loop)]

use crate::text::is_space;

pub const WINDOW: usize = 4096;
const BLOCK: usize = 32;

pub struct Sieve {
    rewritten: [u8; WINDOW],
    /// 1 for a byte that is kept, and 0 for one that is dropped.
    keep: [u8; WINDOW],
    length: usize,
    kept: [u8; WINDOW],
    /// For each block, how many bytes are kept before it.
    kept_before: [u16; WINDOW / BLOCK],
    /// Only scratch space.
    masks: [[u8; WINDOW]; 2],
}

#[inline]
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) & (byte != b'\n')
}

impl Sieve {
    pub fn new() -> Self {
        let (masks, kept_before) = ([[0; WINDOW]; 2], [0; WINDOW / BLOCK]);
        let [rewritten, keep, kept] = [[0; WINDOW]; 3];
        Self { rewritten, keep, length: 0, kept, kept_before, masks }
    }

    /// Takes at most a window of `text`, which follows the byte `before`. `drops` is given the byte
    /// before and the byte itself. Neither it nor `rewrite` should branch.
    #[inline(always)]
    pub fn load(
        &mut self,
        text: &[u8],
        before: u8,
        rewrite: impl Fn(u8) -> u8,
        drops: impl Fn(u8, u8) -> bool,
    ) {
        self.length = text.len().min(WINDOW);
        let text = &text[..self.length];
        self.keep[self.length..self.length.next_multiple_of(BLOCK)].fill(0);
        let Some((&first, rest)) = text.split_first() else { return };
        for at in 0..text.len() {
            self.rewritten[at] = rewrite(text[at]);
        }
        self.keep[0] = u8::from(!drops(before, first));
        // Seeing that the two overlap, the compiler would shuffle one out of the other, which is slower.
        let befores = &std::hint::black_box(text)[..rest.len()];
        for at in 0..rest.len() {
            self.keep[at + 1] = u8::from(!drops(befores[at], rest[at]));
        }
    }

    /// Also drops the blanks before each line end.
    pub fn drop_trailing_blanks(&mut self) {
        let end = self.length.next_multiple_of(BLOCK);
        self.rewritten[self.length..end].fill(0);
        let [spaces, line_ends] = &mut self.masks;
        for at in 0..end.min(WINDOW) {
            spaces[at] = u8::MAX * u8::from(is_space(self.rewritten[at]));
            line_ends[at] = u8::MAX * u8::from(self.rewritten[at] == b'\n');
        }
        let mut carry = false;
        for word in (0..end.min(WINDOW) / 8).rev() {
            // In this sum a line end starts a carry, which zeroes the blanks that it runs through.
            let spaces = u64::from_be_bytes(spaces.as_chunks().0[word]);
            let line_ends = u64::from_be_bytes(line_ends.as_chunks().0[word]);
            let (sum, carries) = spaces.carrying_add(line_ends, carry);
            let trailing = spaces & !line_ends & !sum;
            let keep = &mut self.keep.as_chunks_mut().0[word];
            *keep = (u64::from_be_bytes(*keep) & !trailing).to_be_bytes();
            carry = carries;
        }
    }

    /// The bytes that are left.
    pub fn sift(&mut self) -> &[u8] {
        let mut count = 0;
        for index in 0..self.length.min(WINDOW).div_ceil(BLOCK) {
            let block: &[u8; BLOCK] = &self.rewritten.as_chunks().0[index];
            let keep: &[u8; BLOCK] = &self.keep.as_chunks().0[index];
            self.kept_before[index] = count as u16;
            if *keep == [1; BLOCK] {
                self.kept[count..count + BLOCK].copy_from_slice(block);
                count += BLOCK;
                continue;
            }
            for part in 0..BLOCK / 8 {
                // Each byte of this product is the number of bytes that are kept up to it.
                let sums = u64::from_le_bytes(keep.as_chunks().0[part])
                    .wrapping_mul(u64::from_le_bytes([1; 8]));
                let (places, kept) = ((sums << 8).to_le_bytes(), &mut self.kept[count..count + 8]);
                for at in 0..8 {
                    kept[usize::from(places[at]) % 8] = block[8 * part + at];
                }
                count += (sums >> 56) as usize;
            }
        }
        &self.kept[..count]
    }

    /// Where in the text the byte was that is left at `index`.
    pub fn origin(&self, index: usize) -> usize {
        let kept_before = &self.kept_before[..self.length.div_ceil(BLOCK)];
        let block = kept_before.partition_point(|&before| usize::from(before) <= index) - 1;
        let mut kept = (block * BLOCK..self.length).filter(|&at| self.keep[at] == 1);
        kept.nth(index - usize::from(kept_before[block])).unwrap_or(self.length)
    }
}
