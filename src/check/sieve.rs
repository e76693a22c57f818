//! Rewrites and drops bytes a window at a time, in loops that the compiler vectorises.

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
        self.rewritten.iter_mut().zip(text).for_each(|(slot, &byte)| *slot = rewrite(byte));
        self.keep[0] = u8::from(!drops(before, first));
        for (keep, (&before, &byte)) in self.keep[1..].iter_mut().zip(text.iter().zip(rest)) {
            *keep = u8::from(!drops(before, byte));
        }
    }

    /// Also drops the blanks before each line end.
    pub fn drop_trailing_blanks(&mut self) {
        let end = self.length.next_multiple_of(BLOCK);
        self.rewritten[self.length..end].fill(0);
        let [spaces, line_ends] = &mut self.masks;
        for ((space, line_end), &byte) in
            spaces.iter_mut().zip(&mut *line_ends).zip(&self.rewritten[..end])
        {
            *space = u8::MAX * u8::from(is_space(byte));
            *line_end = u8::MAX * u8::from(byte == b'\n');
        }
        let masks = spaces[..end].as_chunks().0.iter().zip(line_ends[..end].as_chunks().0);
        let mut carry = false;
        for ((&spaces, &line_ends), keep) in masks.zip(self.keep[..end].as_chunks_mut().0).rev() {
            // In this sum a line end starts a carry, which zeroes the blanks that it runs through.
            let spaces = u64::from_be_bytes(spaces);
            let line_ends = u64::from_be_bytes(line_ends);
            let (sum, carries) = spaces.carrying_add(line_ends, carry);
            let trailing = spaces & !line_ends & !sum;
            *keep = (u64::from_be_bytes(*keep) & !trailing).to_be_bytes();
            carry = carries;
        }
    }

    /// The bytes that are left.
    pub fn sift(&mut self) -> &[u8] {
        let blocks = self.rewritten.as_chunks::<BLOCK>().0.iter().zip(self.keep.as_chunks().0);
        let mut count = 0;
        let kept_before = &mut self.kept_before[..self.length.div_ceil(BLOCK)];
        for ((block, keep), before) in blocks.zip(kept_before) {
            *before = count as u16;
            if *keep == [1; BLOCK] {
                self.kept[count..count + BLOCK].copy_from_slice(block);
                count += BLOCK;
                continue;
            }
            // The compiler unrolls a loop of 8, but not one of a whole block.
            for (bytes, keep) in block.as_chunks::<8>().0.iter().zip(keep.as_chunks::<8>().0) {
                for (&byte, &keep) in bytes.iter().zip(keep) {
                    self.kept[count % WINDOW] = byte;
                    count += usize::from(keep);
                }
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
