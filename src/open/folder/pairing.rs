//! Finds an input's answer, beside it or in the mirror tree, and remembers which files are taken.

use rustc_hash::FxHashMap;

use super::layout::{self, AnswerName};
use super::listing::{FileId, Listing};
use super::words::Name;
use crate::text::sort;

#[derive(Clone, Copy)]
pub enum Answer {
    Beside(FileId),
    InMirror(FileId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    None,
    /// It would do as an input's answer, but another file is preferred.
    Spare,
    Used,
}

/// Files that no layout has claimed and that have a word for answer, by the rest of their names.
pub type LooseAnswers = FxHashMap<String, Vec<(Name, Answer)>>;

pub struct Pairing<'a> {
    beside: Tree<'a>,
    pub mirror: Option<Tree<'a>>,
    /// With `--expected`, files beside the inputs are not used.
    uses_only_mirror: bool,
}

impl<'a> Pairing<'a> {
    pub fn new(inputs: &'a Listing, mirror: Option<&'a Listing>, uses_only_mirror: bool) -> Self {
        Self { beside: Tree::new(inputs), mirror: mirror.map(Tree::new), uses_only_mirror }
    }

    /// Of a file among the inputs.
    pub fn claim_on(&self, id: FileId) -> Claim {
        self.beside.claims[id.index()]
    }

    /// For an input that fits a layout.
    pub fn by_layout(&mut self, input: &str) -> Option<Answer> {
        let beside = self.beside.first_of(layout::answer_names(input));
        self.beside_or_in_mirror(beside, input)
    }

    /// The answer of `input` by a rare layout, unless one is `chosen` already.
    pub fn by_rare_layout(&mut self, input: &str, chosen: Option<Answer>) -> Option<Answer> {
        let found = self.beside.first_of(layout::rare_answer_names(input));
        let Some(id) = found.filter(|&id| self.claim_on(id) == Claim::None) else { return chosen };
        self.beside.claims[id.index()] = Claim::Spare;
        chosen.or_else(|| self.take(Answer::Beside(id)))
    }

    /// For an input that may fit none.
    pub fn by_any_name(&mut self, input: &str) -> Option<Answer> {
        let names = layout::answer_names(input).chain(layout::fallback_answer_names(input));
        let beside = self.beside.first_of(names);
        self.beside_or_in_mirror(beside, input)
    }

    fn beside_or_in_mirror(&mut self, beside: Option<FileId>, input: &str) -> Option<Answer> {
        beside.and_then(|id| self.take(Answer::Beside(id))).or_else(|| {
            // A README in both trees is no pair.
            let same_name =
                layout::mirror_answer_names(input).filter(|_| !layout::is_project_file(input));
            let names = layout::answer_names(input).chain(layout::fallback_answer_names(input));
            let id = self.mirror.as_mut()?.first_of(names.chain(same_name))?;
            self.take(Answer::InMirror(id))
        })
    }

    /// Claims a file, and returns it unless files in its place are not used.
    fn take(&mut self, answer: Answer) -> Option<Answer> {
        let is_usable = !(self.uses_only_mirror && matches!(answer, Answer::Beside(_)));
        let claim = self.claim_mut(answer)?;
        *claim = (*claim).max(if is_usable { Claim::Used } else { Claim::Spare });
        is_usable.then_some(answer)
    }

    fn claim_mut(&mut self, answer: Answer) -> Option<&mut Claim> {
        Some(match answer {
            Answer::Beside(id) => &mut self.beside.claims[id.index()],
            Answer::InMirror(id) => &mut self.mirror.as_mut()?.claims[id.index()],
        })
    }

    fn name_of(&self, answer: Answer) -> &'a str {
        match (answer, &self.mirror) {
            (Answer::InMirror(id), Some(mirror)) => mirror.listing.name(id),
            (Answer::Beside(id) | Answer::InMirror(id), _) => self.beside.listing.name(id),
        }
    }

    /// Finds the expected files of `input` that lost to a better one.
    pub fn note_spares(&mut self, input: &str) {
        for tree in [&mut self.beside].into_iter().chain(&mut self.mirror) {
            for name in layout::answer_names(input) {
                if let Some(id) = tree.first_of([name].into_iter()) {
                    tree.claims[id.index()] = tree.claims[id.index()].max(Claim::Spare);
                }
            }
        }
    }

    /// `is_loose` says which files among the inputs are not known to be something else.
    pub fn loose_answers(&self, is_loose: impl Fn(FileId) -> bool) -> LooseAnswers {
        let beside = self.beside.unclaimed().filter(|&id| is_loose(id)).map(Answer::Beside);
        let mirrored = self.mirror.iter().flat_map(Tree::unclaimed).map(Answer::InMirror);
        let mut loose = LooseAnswers::default();
        for answer in beside.chain(mirrored) {
            let name = Name::of(self.name_of(answer));
            if name.can_be_answer() {
                loose.entry(name.rest.clone()).or_default().push((name, answer));
            }
        }
        loose
    }

    /// The answer of `input`: the one `chosen` by its layout, unless a loose file is better.
    pub fn by_words(
        &mut self,
        input: &Name,
        chosen: Option<Answer>,
        loose: &LooseAnswers,
    ) -> Option<Answer> {
        let namesakes = loose.get(&input.rest).into_iter().flatten();
        let mut candidates: Vec<_> = namesakes
            .filter_map(|(name, answer)| Some((name.answers(input)?, self.name_of(*answer), *answer)))
            .filter(|&(.., answer)| !matches!(answer, Answer::Beside(id) if self.beside.listing.get(id).is_program()))
            .collect();
        sort::by_key(&mut candidates, |&(rank, name, _)| (rank, name));
        let mut best = chosen;
        for (rank, _, answer) in candidates {
            let is_free = self.claim_mut(answer).is_some_and(|claim| *claim != Claim::Used);
            let is_better = best.is_none_or(|best| is_free && rank.beats(self.name_of(best)));
            if is_better && self.take(answer).is_some() {
                if let Some(claim) = best.replace(answer).and_then(|beaten| self.claim_mut(beaten))
                {
                    *claim = Claim::Spare;
                }
            } else if let Some(claim) = self.claim_mut(answer) {
                *claim = (*claim).max(Claim::Spare);
            }
        }
        best
    }

    pub fn unpaired_in_mirror(&self) -> Vec<FileId> {
        let Some(mirror) = &self.mirror else { return Vec::new() };
        let is_lost = |&id: &FileId| {
            let name = mirror.listing.name(id);
            let is_text = layout::extension(name).eq_ignore_ascii_case("txt");
            (layout::is_answer_name(name) || is_text)
                && !(layout::is_hidden(name) || layout::is_project_file(name))
        };
        mirror.unclaimed().filter(is_lost).collect()
    }
}

/// The files of one folder, as possible answers.
pub struct Tree<'a> {
    listing: &'a Listing,
    claims: Vec<Claim>,
    /// Reused for each name that is looked up.
    name: String,
}

impl<'a> Tree<'a> {
    fn new(listing: &'a Listing) -> Self {
        Self { listing, claims: vec![Claim::None; listing.ids().len()], name: String::new() }
    }

    fn unclaimed(&self) -> impl Iterator<Item = FileId> {
        let unclaimed = self.listing.ids().filter(|&id| self.claims[id.index()] == Claim::None);
        unclaimed.filter(|&id| self.listing.kind(id).is_file())
    }

    /// The first of `names` that exists.
    fn first_of<'n>(&mut self, mut names: impl Iterator<Item = AnswerName<'n>>) -> Option<FileId> {
        let listing = self.listing;
        names.find_map(|name| {
            name.write_to(&mut self.name);
            let is_spelling =
                |&id: &FileId| listing.name(id) == self.name || name.is(listing.name(id));
            let spellings = listing.named_like(&self.name).filter(is_spelling);
            let found = spellings.max_by_key(|&id| listing.name(id));
            found.filter(|&id| !listing.get(id).is_program())
        })
    }
}
