//! The rules that give each case its problem.

use aho_corasick::AhoCorasick;

use super::document::Document;
use super::file::{self, ConfigFile};
use super::globs::{Glob, Globs};
use super::tasks::Problems;
use super::values;
use crate::error::{Error, Result};
use crate::model::ProblemName;
use crate::text::decode::composed;

/// Fewer are quicker to try one by one.
const MANY_RULES: usize = 16;

#[derive(Clone)]
pub struct Rules {
    rules: Vec<Rule>,
    index: Option<Index>,
    /// The config's globs that name an extension, and so make such files cases. They count even
    /// when `--problem` replaces the rules.
    pub named_extensions: Globs,
}

#[derive(Clone)]
pub struct Rule {
    /// `None` matches every case.
    globs: Option<Globs>,
    pub problem: ProblemName,
    /// Its place in the config and its globs, to name it in a warning.
    label: String,
}

/// Finds the few rules that are worth trying on a case.
#[derive(Clone)]
struct Index {
    landmarks: AhoCorasick,
    /// For each landmark, the position of its rule.
    owners: Vec<usize>,
    /// The positions of the rules that have a glob without a landmark.
    always: Vec<usize>,
}

impl Index {
    fn of(landmarks: Vec<(usize, String)>) -> Option<Self> {
        let (vague, telling): (Vec<_>, Vec<_>) =
            landmarks.into_iter().partition(|(_, text)| text.is_empty());
        let (owners, texts): (Vec<_>, Vec<_>) = telling.into_iter().unzip();
        let landmarks = AhoCorasick::builder().ascii_case_insensitive(true).build(texts).ok()?;
        Some(Self {
            landmarks,
            owners,
            always: vague.into_iter().map(|(owner, _)| owner).collect(),
        })
    }

    /// In order.
    fn candidates(&self, case: &str) -> Vec<usize> {
        let case = composed(case);
        let found =
            self.landmarks.find_overlapping_iter(&*case).map(|found| self.owners[found.pattern()]);
        let mut positions: Vec<_> = self.always.iter().copied().chain(found).collect();
        positions.sort();
        positions
    }
}

impl Rules {
    pub(super) fn read(
        document: &Document,
        file: &ConfigFile,
        flag: Option<&str>,
        problems: &mut Problems,
    ) -> Result<Self> {
        let mut rules = Vec::new();
        let mut extensions = Vec::new();
        let mut landmarks = Vec::new();
        for table in &file.rule {
            let globs = document.globs(&table.globs)?;
            let named = document.value(&table.problem, |name| Ok(values::problem_name(name)))?;
            let problem = problems
                .choose(named)
                .map_err(|rule| document.error(table.problem.span(), rule))?;
            let patterns: Vec<_> =
                file::items(&table.globs).into_iter().map(|p| p.into_inner()).collect();
            let label = format!(
                "{}: the rule for {}",
                document.place(table.globs.span()),
                patterns.join(", ")
            );
            let matches_all = globs.iter().any(Glob::matches_everything);
            landmarks.extend(globs.iter().map(|glob| (rules.len(), glob.landmark().to_owned())));
            rules.push(Rule {
                globs: (!matches_all).then(|| Globs::new(&globs)).transpose()?,
                problem,
                label,
            });
            extensions.extend(globs.into_iter().filter(Glob::names_an_extension));
        }
        let only = flag.map(values::problem_name).or(rules.is_empty().then_some(ProblemName::Auto));
        if let Some(named) = only {
            let problem = problems.choose(named).map_err(Error::new)?;
            rules = vec![Rule { globs: None, problem, label: String::new() }];
        }
        let index = (rules.len() >= MANY_RULES).then(|| Index::of(landmarks)).flatten();
        Ok(Self { rules, index, named_extensions: Globs::new(&extensions)? })
    }

    /// Every case is of `problem`.
    pub fn replaced_by(&self, problem: ProblemName) -> Self {
        let rules = vec![Rule { globs: None, problem, label: String::new() }];
        Self { rules, index: None, named_extensions: self.named_extensions.clone() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter()
    }

    /// The position of the first rule that matches.
    pub fn first_match(&self, case: &str) -> Option<usize> {
        let matches = |&position: &usize| {
            self.rules[position].globs.as_ref().is_none_or(|globs| globs.matches(case))
        };
        match &self.index {
            Some(index) => index.candidates(case).into_iter().find(matches),
            None => (0..self.rules.len()).find(matches),
        }
    }

    fn first_catch_all(&self) -> usize {
        self.rules.iter().position(|rule| rule.globs.is_none()).unwrap_or(self.rules.len())
    }

    pub(super) fn unreachable(&self) -> impl Iterator<Item = String> {
        let shadowed = self.rules.iter().skip(self.first_catch_all() + 1);
        shadowed
            .map(|rule| format!("{} can never match: an earlier rule takes every case", rule.label))
    }

    /// A warning for each rule that has no case, given the positions that have one.
    pub fn idle(&self, has_case: impl Fn(usize) -> bool) -> impl Iterator<Item = String> {
        let idle = (0..self.first_catch_all()).filter(move |&position| !has_case(position));
        idle.map(|position| format!("{} is the first to match no case", self.rules[position].label))
    }
}
