//! The cases of one folder, held compactly enough for millions of them.

use std::path::{Path, PathBuf};

use super::classify::{self, Pair};
use super::listing::{FileId, Kind, Listing, Located};
use super::pairing::Answer;
use super::roots::{Inputs, Roots, Strays};
use super::{course_files, nothing_found, words};
use crate::error::{Result, error};
use crate::fs;
use crate::model::{Case, CaseExtra, Data};
use crate::open::reason::Reason;
use crate::store::output_name;
use crate::text::{natural, show};

pub struct CaseFolder {
    inputs: Listing,
    /// A separate tree of expected files.
    mirror: Option<Listing>,
    /// In natural order. Their names live in the listings.
    cases: Vec<Pair>,
    ignored: Vec<(FileId, Reason)>,
    unpaired_in_mirror: Vec<FileId>,
    pub is_single_file: bool,
    /// Some case has a file such as `NAME.args`.
    pub has_course_files: bool,
}

/// Whether `folder` holds a case that needs no rule to be one.
pub fn holds_cases(folder: &Path) -> bool {
    let inputs = Inputs { path: folder.to_owned(), ..Inputs::default() };
    CaseFolder::open(&inputs, Path::new("outputs")).is_ok()
}

impl CaseFolder {
    /// Nothing in the folder `output` is taken for a case or an answer.
    pub fn open(place: &Inputs, output: &Path) -> Result<Self> {
        let roots = Roots::find(place, output)?;
        let (mut inputs, mirror) = roots.list(place.only.as_deref(), output)?;
        let classify::Sorted { mut pairs, mut ignored, mut unpaired_in_mirror, has_course_files } =
            classify::sort_out(place, &roots, &inputs, mirror.as_ref())?;
        if place.only.is_some() {
            // They may be the answers of the inputs that were not looked at.
            unpaired_in_mirror.clear();
        }
        let has_answers = || pairs.iter().any(|pair| pair.answer.is_some());
        if place.strays == Strays::Ignored
            || (place.strays == Strays::IgnoredBesideAnswers && has_answers())
        {
            let is_stray = |pair: &mut Pair| {
                let name = inputs.name(pair.input);
                let is_of_a_course =
                    || has_course_files && course_files::are_beside(&inputs.get(pair.input).path());
                let is_named_as_case =
                    name.contains(char::is_numeric) || words::Name::of(name).says_input();
                !(pair.answer.is_some()
                    || is_named_as_case
                    || place.include.matches(name)
                    || is_of_a_course())
            };
            ignored.extend(pairs.extract_if(.., is_stray).map(|pair| (pair.input, Reason::Stray)));
        }
        pairs.sort_unstable_by(|a, b| natural::compare(inputs.name(a.input), inputs.name(b.input)));
        inputs.drop_index();
        for pair in &mut pairs {
            pair.input = inputs.restated(pair.input);
            if let Some(Answer::Beside(id)) = &mut pair.answer {
                *id = inputs.restated(*id);
            }
        }
        let is_single_file = roots.single_file.is_some();
        let folder = Self {
            inputs,
            mirror,
            cases: pairs,
            ignored,
            unpaired_in_mirror,
            is_single_file,
            has_course_files,
        };
        if folder.cases.is_empty() && !place.may_be_empty {
            return Err(nothing_found::explain(&folder.ignored_files(), &place.path));
        }
        folder.ensure_no_link_is_overwritten(output)?;
        Ok(folder)
    }

    pub fn count(&self) -> usize {
        self.cases.len()
    }

    pub fn name(&self, index: usize) -> &str {
        self.inputs.name(self.cases[index].input)
    }

    /// The case at `index`, as a case of `problem`.
    #[inline(always)]
    pub fn case(&self, index: usize, problem: usize) -> Case<'_> {
        let pair = &self.cases[index];
        let file = self.inputs.get(pair.input);
        let (input, answer) = (Data::Stored(file.blob()), self.answer(pair).map(Located::blob));
        let (name, path) = (file.name(), file.relative_path());
        Case { name, path, problem, input, answer, extra: CaseExtra::NONE }
    }

    pub fn roots(&self) -> impl Iterator<Item = PathBuf> {
        [&self.inputs].into_iter().chain(&self.mirror).map(|listing| listing.root().to_owned())
    }

    /// A warning, if some case looks like an answer that has lost its input.
    pub fn warning(&self) -> Option<String> {
        let unanswered = self.cases.iter().filter(|pair| pair.answer.is_none());
        let names = unanswered.map(|pair| self.inputs.name(pair.input));
        let mut doubtful =
            names.filter(|name| words::may_be_answer(name) && !course_files::is_one(name));
        let first = doubtful.next()?;
        let others = match doubtful.count() {
            0 => String::new(),
            count => format!(", as {}", show::counted(count, "other file")),
        };
        let result = "but has no input, so it runs as a case";
        Some(format!("{first} is named like an answer{others}, {result}"))
    }

    /// A warning, if what looks like a jury's answer has lost to a file that may be a program's output.
    pub fn unused_answer(&self) -> Option<String> {
        let spare = self.ignored.iter().filter(|(_, reason)| *reason == Reason::SpareAnswer);
        let mut names = spare.map(|&(id, _)| self.inputs.name(id));
        let name = names.find(|name| name.ends_with(".ref") || name.ends_with(".exp"))?;
        Some(format!(
            "{name} is not used, since its input has another expected file; move that away if it is an old output"
        ))
    }

    /// An answer that links to its own case's output is one unreadable file, and that case writes
    /// nothing. What any other link into the output folder leads to could be replaced.
    fn ensure_no_link_is_overwritten(&self, output: &Path) -> Result<()> {
        let leads_in = |file: &Located<'_>| file.kind() == Kind::LinkIntoOutput;
        for pair in &self.cases {
            let input = self.inputs.get(pair.input);
            let own_output = || fs::resolve(&output.join(output_name(input.relative_path())));
            let is_own = |answer: &Located<'_>| fs::resolve(&answer.path()) == own_output();
            let answer = self.answer(pair).filter(|answer| leads_in(answer) && !is_own(answer));
            if let Some(link) = Some(input).filter(leads_in).or(answer) {
                let link = show::path(&link.path()).into_owned();
                return Err(error!("{link} is a link into this run's own output folder")
                    .with_help("copy the file, or pass another folder to -o"));
            }
        }
        Ok(())
    }

    fn answer(&self, pair: &Pair) -> Option<Located<'_>> {
        match pair.answer? {
            Answer::Beside(id) => Some(self.inputs.get(id)),
            Answer::InMirror(id) => self.mirror.as_ref().map(|mirror| mirror.get(id)),
        }
    }

    /// The files that are neither a case nor paired with one.
    pub fn ignored_files(&self) -> Vec<(Located<'_>, Reason)> {
        let beside = self.ignored.iter().map(|&(id, reason)| (self.inputs.get(id), reason));
        let mirrored = self.mirror.iter().flat_map(|mirror| {
            self.unpaired_in_mirror.iter().map(|&id| (mirror.get(id), Reason::NoInput))
        });
        beside.chain(mirrored).collect()
    }
}
