//! Pairing by rule: two names belong together if they differ only in that one says "input" where
//! the other says "answer", in any place and with any separator.

use std::ops::Range;

use super::layout::{self, extension};

const INPUT_WORDS: [&str; 5] = ["inputs", "input", "inp", "in", "입력"];
/// The best first. The words before `OUTPUT` can mean nothing but the jury's answer, while an
/// "output" may be what somebody's program printed.
const ANSWER_WORDS: [&str; 14] = [
    "answers", "answer", "ans", "expected", "정답", "outputs", "output", "out", "oup", "ou",
    "출력", "correct", "sol", "ok",
];
const OUTPUT: usize = 5;
/// From here on, a word is common in other names too, so it counts only if there is an input.
const WEAK: usize = 11;
/// These are found even inside a longer word, as in `sampleinput1`.
const UNMISTAKABLE: [&str; 6] = ["input", "output", "answer", "입력", "출력", "정답"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Word {
    Input(usize),
    /// Its place in `ANSWER_WORDS`.
    Answer(usize),
}

impl Word {
    fn of(text: &str) -> Option<Self> {
        let place = |words: &[&str]| words.iter().position(|word| word.eq_ignore_ascii_case(text));
        place(&INPUT_WORDS).map(Self::Input).or_else(|| place(&ANSWER_WORDS).map(Self::Answer))
    }

    fn rank(self) -> Option<usize> {
        if let Self::Answer(rank) = self { Some(rank) } else { None }
    }
}

/// The words for input and answer in `text`. `expected_output` is one.
fn find_words(text: &str) -> Vec<(Range<usize>, Word)> {
    let mut found: Vec<(Range<usize>, Word)> = Vec::new();
    for run in letter_runs(text) {
        let Some((place, word)) = word_in(text, run) else { continue };
        match (found.last_mut(), word) {
            (Some((last, Word::Answer(_))), Word::Answer(_))
                if matches!(&text[last.end..place.start], "" | "_" | "-" | " ") =>
            {
                last.end = place.end;
            }
            _ => found.push((place, word)),
        }
    }
    found
}

fn word_in(text: &str, run: Range<usize>) -> Option<(Range<usize>, Word)> {
    if let Some(word) = Word::of(&text[run.clone()]) {
        return Some((run, word));
    }
    let letters = text[run.clone()].to_ascii_lowercase();
    UNMISTAKABLE.into_iter().find_map(|word| {
        let start = run.start + letters.find(word)?;
        Some((start..start + word.len(), Word::of(word)?))
    })
}

/// Stretches of letters. A capital after a small letter starts a new one.
fn letter_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        let continues =
            previous.is_alphabetic() && !(previous.is_lowercase() && character.is_uppercase());
        match runs.last_mut() {
            _ if !character.is_alphabetic() => {}
            Some(run) if continues => run.end = at + character.len_utf8(),
            _ => runs.push(at..at + character.len_utf8()),
        }
        previous = character;
    }
    runs
}

/// A path, taken apart into its words for input or answer, and the rest.
pub struct Name {
    /// The same for an input and its answer.
    pub rest: String,
    words: Vec<Word>,
    /// Either of a pair may lack it, as in `in1.txt` with `out1.ans`.
    extension: Option<Word>,
}

impl Name {
    pub fn of(path: &str) -> Self {
        let path = crate::text::decode::composed(path);
        let bare =
            if extension(&path).eq_ignore_ascii_case("txt") { layout::stem(&path) } else { &path };
        let extension = Word::of(extension(bare));
        let mut rest = if extension.is_some() { layout::stem(bare) } else { bare }.to_owned();
        let found = find_words(&rest);
        found.iter().rev().for_each(|(place, _)| rest.replace_range(place.clone(), "\0"));
        Self { rest, words: found.into_iter().map(|(_, word)| word).collect(), extension }
    }

    fn all_words(&self) -> impl DoubleEndedIterator<Item = Word> {
        self.words.iter().copied().chain(self.extension)
    }

    pub fn has_input_extension(&self) -> bool {
        matches!(self.extension, Some(Word::Input(_)))
    }

    pub fn says_input(&self) -> bool {
        self.all_words().any(|word| word.rank().is_none())
    }

    pub fn can_be_answer(&self) -> bool {
        !self.has_input_extension() && self.all_words().any(|word| word.rank().is_some())
    }

    /// How well this is the answer to `input`, which has the same `rest`. Lower is better.
    pub fn answers(&self, input: &Self) -> Option<Rank> {
        let mut best = self.extension.and_then(Word::rank);
        for (own, other) in self.words.iter().zip(&input.words).filter(|(own, other)| own != other)
        {
            let rank = own.rank().filter(|_| other.rank().is_none())?;
            best = Some(best.map_or(rank, |best| best.min(rank)));
        }
        best.filter(|_| input.extension.and_then(Word::rank).is_none()).map(Rank)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(usize);

impl Rank {
    /// Whether a file of this rank is a better answer than `other`, which the layouts chose.
    pub fn beats(self, other: &str) -> bool {
        let only_says_output =
            |word: Word| word.rank().is_none_or(|rank| (OUTPUT..WEAK).contains(&rank));
        let other = Name::of(other);
        self.0 < OUTPUT && other.can_be_answer() && other.all_words().all(only_says_output)
    }
}

/// Whether the last of its words says answer, as in `time-out.txt`.
pub fn may_be_answer(path: &str) -> bool {
    Name::of(path).all_words().next_back().and_then(Word::rank).is_some_and(|rank| rank < WEAK)
}

/// Whether it says answer and little else, as `out1.txt` and `ans/1.txt` do.
pub fn is_plainly_answer(path: &str) -> bool {
    let name = Name::of(path);
    let is_bare = |part: &str| part.contains('\0') && !part.contains(char::is_alphabetic);
    let has_strong_extension = name.extension.and_then(Word::rank).is_some_and(|rank| rank < WEAK);
    may_be_answer(path) && (has_strong_extension || name.rest.rsplit('/').take(2).any(is_bare))
}

/// Whether `name` is just a word for input or for answer.
pub fn is_layout_word(name: &str) -> bool {
    Word::of(name).is_some()
}

/// Whether a folder's name is just a word for input.
pub fn is_input_word(name: &str) -> bool {
    matches!(Word::of(name), Some(Word::Input(_)))
}

/// What the folder with the answers to the folder `name` may be called, the best first.
pub fn answer_folder_names(name: &str) -> Vec<String> {
    let found = find_words(name);
    let [(place, Word::Input(_))] = found.as_slice() else { return Vec::new() };
    let spellings = ANSWER_WORDS[..WEAK].iter().flat_map(|word| {
        let capitalised =
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1));
        [word.to_string(), word.to_uppercase(), capitalised.collect()]
    });
    spellings.map(|word| format!("{}{word}{}", &name[..place.start], &name[place.end..])).collect()
}
