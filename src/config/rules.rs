//! The rules that give each case its problem.

use aho_corasick::AhoCorasick;

use super::globs::{Glob, Globs};
use super::problems::{self, ProblemConfig};
use super::value::Value;
use super::values;
use crate::error::Result;
use crate::model::ProblemName;
use crate::text::decode::composed;

/// With fewer rules than this, trying each in turn is quicker than an index.
const MANY_RULES: usize = 16;

pub struct Rules {
    rules: Vec<Rule>,
    index: Option<Index>,
    /// The config's globs that name an extension, and so make such files cases. They count even
    /// when `--problem` replaces the rules.
    pub named_extensions: Globs,
}

pub struct Rule {
    /// `None` matches every case.
    globs: Option<Globs>,
    pub problem: ProblemName,
    /// Its place in the config and its globs, to name it in a warning.
    label: String,
}

/// Finds the few rules that are worth trying on a case.
struct Index {
    keywords: AhoCorasick,
    /// For each keyword, the position of its rule.
    owners: Vec<usize>,
    /// The positions of the rules that have a glob without a keyword.
    always: Vec<usize>,
}

impl Index {
    fn of(keywords: Vec<(usize, String)>) -> Option<Self> {
        let (vague, telling): (Vec<_>, Vec<_>) =
            keywords.into_iter().partition(|(_, text)| text.is_empty());
        let (owners, texts): (Vec<_>, Vec<_>) = telling.into_iter().unzip();
        let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(texts).ok()?;
        Some(Self { keywords, owners, always: vague.into_iter().map(|(owner, _)| owner).collect() })
    }

    /// In order.
    fn candidates(&self, case: &str) -> Vec<usize> {
        let case = composed(case);
        let found =
            self.keywords.find_overlapping_iter(&*case).map(|found| self.owners[found.pattern()]);
        let mut positions: Vec<_> = self.always.iter().copied().chain(found).collect();
        positions.sort();
        positions
    }
}

impl Rules {
    pub(super) fn read(file: Value<'_>, tables: &[ProblemConfig]) -> Result<Self> {
        let mut rules = Vec::new();
        let mut extensions = Vec::new();
        let mut keywords = Vec::new();
        for table in file.tables("rule", "match problem")? {
            let (patterns, name) = (table.required("match")?, table.required("problem")?);
            let (globs, problem) = (patterns.globs()?, values::problem_name(&name.text()));
            name.checked(problems::ensure_known(&problem, tables))?;
            let written = Vec::from_iter(patterns.items().into_iter().map(Value::text)).join(", ");
            let label = format!("{}: the rule for {written}", file.document.place(patterns.span()));
            let matches_all = globs.iter().any(Glob::matches_everything);
            keywords.extend(globs.iter().map(|glob| (rules.len(), glob.keyword().to_owned())));
            let matcher = (!matches_all).then(|| Globs::new(globs.clone())).transpose()?;
            rules.push(Rule { globs: matcher, problem, label });
            extensions.extend(globs.into_iter().filter(Glob::names_an_extension));
        }
        let index = (rules.len() >= MANY_RULES).then(|| Index::of(keywords)).flatten();
        Ok(Self { rules, index, named_extensions: Globs::new(extensions)? })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter()
    }

    /// The position of the first rule that matches.
    pub fn first_match(&self, case: &str) -> Option<usize> {
        let matches = |&at: &usize| self.rules[at].globs.iter().all(|globs| globs.matches(case));
        match &self.index {
            Some(index) => index.candidates(case).into_iter().find(matches),
            None => (0..self.rules.len()).find(matches),
        }
    }

    fn first_catch_all(&self) -> usize {
        self.rules.iter().position(|rule| rule.globs.is_none()).unwrap_or(self.rules.len())
    }

    /// A warning for each rule that comes after one which takes every case.
    pub fn unreachable(&self) -> impl Iterator<Item = String> {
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
