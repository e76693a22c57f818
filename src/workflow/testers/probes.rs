//! The inputs and outputs that are given to a package's testers.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::fs::{self, Blob, Stamp};
use crate::model::{CaseExtra, Problem};
use crate::open::package::PackageCase;
use crate::open::{Input, ListedCase, Stage};
use crate::store::Cache;
use crate::workflow::make::Test;

/// So many of the smallest cases are damaged, of those that are not larger than this.
const CASES_DAMAGED: usize = 3;
const LARGEST_DAMAGED: u64 = 1 << 20;
const JUNK: &[u8] = b"junk ?! \x01\n@@\n";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Damage {
    Junk,
    Empty,
    Truncated,
    Padded,
    BlankLine,
}

/// What is given to the testers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Probe {
    /// A case's own input, and its answer as the output.
    Jury,
    Output(Damage),
    Input(Damage),
}

impl Damage {
    const ALL: [Self; 5] =
        [Self::Junk, Self::Empty, Self::Truncated, Self::Padded, Self::BlankLine];

    /// `None` if that would leave `text` as good as it is.
    fn done_to(self, text: &[u8]) -> Option<Vec<u8>> {
        let trimmed = text.trim_ascii_end();
        let ends_token = |&at: &usize| {
            trimmed[at].is_ascii_whitespace() && !trimmed[at - 1].is_ascii_whitespace()
        };
        match self {
            Self::Junk => Some(JUNK.to_vec()),
            _ if trimmed.is_empty() => None,
            Self::Empty => Some(Vec::new()),
            Self::Truncated => {
                let ends = Vec::from_iter((1..trimmed.len()).filter(ends_token));
                Some([&trimmed[..*ends.get(ends.len() / 2)?], b"\n"].concat())
            }
            Self::Padded => Some([trimmed, b"\n", JUNK].concat()),
            Self::BlankLine => Some([trimmed, b"\n\n"].concat()),
        }
    }

    pub fn phrase(self, noun: &str) -> String {
        match self {
            Self::Junk => "junk".to_owned(),
            Self::Empty => format!("an empty {noun}"),
            Self::Truncated => format!("a truncated {noun}"),
            Self::Padded => format!("an {noun} padded with junk"),
            Self::BlankLine => format!("an {noun} padded with a blank line"),
        }
    }
}

pub struct Probes<'a> {
    pub cache: &'a Cache,
    pub cases: Vec<ListedCase>,
    /// For each of the cases: what it is, and the name of the case that it is made from.
    pub kinds: Vec<(Probe, String)>,
}

type Tests<'a> = [(&'a PackageCase, Test)];

impl Probes<'_> {
    /// Each answer for the checker, and each input for the validators that have yet to read it.
    pub fn add_jury(&mut self, problem: &Problem, tests: &Tests<'_>) {
        for (case, test) in tests {
            let ready_output = problem.checker.helper().and(test.answer.clone());
            let validators = Some(case.advisory_validators.clone());
            if ready_output.is_some() || !case.advisory_validators.is_empty() {
                let extra = CaseExtra { ready_output, validators, ..case.extra.clone() };
                self.add(Probe::Jury, case, test.input.clone(), test.answer.clone(), extra);
            }
        }
    }

    /// A blank line after an output does no harm.
    pub fn add_damaged_outputs(&mut self, tests: &Tests<'_>) -> Result<()> {
        for (case, test, text) in smallest(tests, |test| test.answer.as_deref()) {
            for damage in Damage::ALL.into_iter().filter(|&damage| damage != Damage::BlankLine) {
                let Some(output) = self.damaged(&text, damage)? else { continue };
                let (ready_output, validators) = (Some(output), Some(<_>::default()));
                let extra = CaseExtra { ready_output, validators, ..case.extra.clone() };
                self.add(
                    Probe::Output(damage),
                    case,
                    test.input.clone(),
                    test.answer.clone(),
                    extra,
                );
            }
        }
        Ok(())
    }

    pub fn add_damaged_inputs(&mut self, tests: &Tests<'_>) -> Result<()> {
        for (case, _, text) in smallest(tests, |test| Some(&test.input)) {
            let extra = CaseExtra { ready_output: None, ..case.extra_with_all_validators() };
            let is_validated = extra.validators.as_ref().is_none_or(|named| !named.is_empty());
            for damage in Damage::ALL.into_iter().filter(|_| is_validated) {
                let Some(input) = self.damaged(&text, damage)? else { continue };
                self.add(Probe::Input(damage), case, input, None, extra.clone());
            }
        }
        Ok(())
    }

    fn damaged(&self, text: &[u8], damage: Damage) -> Result<Option<PathBuf>> {
        damage.done_to(text).map(|text| Stage::file("damaged", text, self.cache)).transpose()
    }

    fn add(
        &mut self,
        probe: Probe,
        case: &PackageCase,
        input: PathBuf,
        answer: Option<PathBuf>,
        extra: CaseExtra,
    ) {
        let label = match probe {
            Probe::Jury => "its answer".to_owned(),
            Probe::Output(damage) => damage.phrase("output") + " for the checker",
            Probe::Input(damage) => damage.phrase("input"),
        };
        let extra = CaseExtra { reference: None, grouping: None, ..extra };
        let listed = ListedCase::new(&case.path.join(label), Input::File(input), extra.into());
        self.cases.push(ListedCase { answer, ..listed });
        self.kinds.push((probe, fs::with_slashes(&case.path)));
    }
}

/// The tests with the smallest inputs among those whose `file` differs and is short, each with its text.
/// A text of a few bytes is often a special case, such as `-1`, so those come last.
fn smallest<'a>(
    tests: &'a Tests<'a>,
    file: fn(&Test) -> Option<&Path>,
) -> Vec<(&'a PackageCase, &'a Test, Vec<u8>)> {
    let size = |file: &Path| Stamp::of(file).map_or(u64::MAX, |stamp| stamp.size);
    let mut short =
        Vec::from_iter(tests.iter().filter_map(|(case, test)| Some((*case, test, file(test)?))));
    short.retain(|(.., file)| size(file) <= LARGEST_DAMAGED);
    short.sort_by_cached_key(|(_, test, file)| (size(file) < 4, size(&test.input)));
    let mut chosen: Vec<(_, _, Vec<u8>)> = Vec::new();
    for (case, test, file) in short {
        let Ok(text) = fs::read_start(Blob::File(file), LARGEST_DAMAGED) else { continue };
        if chosen.iter().all(|(.., other)| *other != text) {
            chosen.push((case, test, text));
        }
        if chosen.len() == CASES_DAMAGED {
            break;
        }
    }
    chosen
}
