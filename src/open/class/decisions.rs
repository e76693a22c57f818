//! Applies the teacher's decisions. Each must be about one student who is there, and a problem that is.

use std::collections::HashMap;
use std::path::Path;

use super::entries::{Entry, HandedIn, listing};
use super::exports::Owner;
use super::solutions::{self, Student};
use super::work::{Candidate, Counts, Form};
use super::{fit, versions};
use crate::build::is_source_name;
use crate::config::{Config, Decision};
use crate::error::{Error, Result};
use crate::fs;
use crate::model::{Method, Score};
use crate::text::decode::composed;
use crate::text::{near_miss, show};

/// Tells who is meant by a name or an id.
pub struct Names<'a> {
    students: &'a [Student],
    /// A name in the sheet beats an id, and that beats any other way to call someone.
    ranks: [HashMap<String, Vec<usize>>; 3],
}

impl<'a> Names<'a> {
    pub fn of(students: &'a [Student]) -> Self {
        let mut ranks: [HashMap<_, Vec<_>>; 3] = Default::default();
        for (position, Student { name, id, aliases, .. }) in students.iter().enumerate() {
            for (rank, text) in
                [(0, name), (1, id)].into_iter().chain(aliases.iter().map(|alias| (2, alias)))
            {
                let found = ranks[rank].entry(plain(text)).or_default();
                found.extend(
                    (found.last() != Some(&position) && !text.is_empty()).then_some(position),
                );
            }
        }
        Self { students, ranks }
    }

    /// The student's position. The error is a rule, and help with it.
    pub fn find(&self, name: &str) -> std::result::Result<usize, (String, String)> {
        let found = self
            .ranks
            .iter()
            .filter_map(|rank| rank.get(&plain(name)))
            .find(|found| !found.is_empty());
        let name_at = |&position: &usize| self.students[position].name.clone();
        match found.map_or(&[][..], Vec::as_slice) {
            [only] => Ok(*only),
            [] => Err((
                format!("there is no student `{name}`"),
                near_miss(name, self.students.iter().map(|student| &*student.name)),
            )),
            several => {
                let names = show::some_of(&Vec::from_iter(several.iter().map(name_at)));
                Err((
                    format!("`{name}` could be several students"),
                    format!("write one of {names}"),
                ))
            }
        }
    }
}

fn plain(text: &str) -> String {
    composed(text.trim()).to_lowercase()
}

/// What the decisions are applied with. There is an entry for each student, and a form for each problem.
pub struct Decisions<'a> {
    pub config: &'a Config,
    pub entries: &'a [Entry],
    pub problems: &'a [&'a str],
    pub forms: &'a [Form<'a>],
}

impl Decisions<'_> {
    pub fn apply_to(&self, students: &mut [Student]) -> Result<()> {
        let names = Names::of(students);
        let find = |decision: &Decision| {
            names
                .find(&decision.student)
                .map_err(|(rule, help)| self.error(decision, rule).with_help(help))
        };
        let positions: Vec<_> = self.config.decisions.iter().map(find).collect::<Result<_>>()?;
        let mut settled = HashMap::new();
        for (decision, position) in self.config.decisions.iter().zip(positions) {
            let student = &mut students[position];
            let mut problems = self.problems_of(decision)?;
            if let Some(file) = &decision.file {
                problems =
                    self.judge_file(decision, file, &problems, &self.entries[position], student)?;
            }
            for problem in problems {
                let keys = [("file", decision.file.is_some()), ("mark", decision.mark.is_some())];
                for (key, _) in keys.into_iter().filter(|(_, is_given)| *is_given) {
                    if let Some(first) = settled.insert((position, problem, key), decision) {
                        let place = self.config.document.place(first.span.clone());
                        return Err(self.error(
                            decision,
                            format!("{place} has a `{key}` for this student and problem too"),
                        ));
                    }
                }
                let remarks = &mut student.remarks[problem];
                remarks.mark = decision.mark.or(remarks.mark);
                let factors = remarks.factor.into_iter().chain(decision.factor);
                remarks.factor = factors.reduce(|left, right| left.share(right, Score::ONE));
                remarks.decisions.push(phrase(decision));
            }
        }
        Ok(())
    }

    fn error(&self, decision: &Decision, rule: String) -> Error {
        self.config.document.error(decision.span.clone(), rule)
    }

    fn problems_of(&self, decision: &Decision) -> Result<Vec<usize>> {
        let Some(name) = &decision.problem else { return Ok((0..self.problems.len()).collect()) };
        let position = self.problems.iter().position(|problem| plain(problem) == plain(name));
        let lack = || {
            self.error(decision, format!("there is no problem `{name}`"))
                .with_help(near_miss(name, self.problems.iter().copied()))
        };
        Ok(vec![position.ok_or_else(lack)?])
    }

    /// Makes `file` the solution of those of `problems` that it is for, and gives those.
    fn judge_file(
        &self,
        decision: &Decision,
        file: &str,
        problems: &[usize],
        entry: &Entry,
        student: &mut Student,
    ) -> Result<Vec<usize>> {
        let stated =
            if let [only] = problems { Some(self.problems[*only].to_owned()) } else { None };
        let path = self.config.document.folder().join(file);
        // The student's own files come first, since the teacher may have a solution of that name.
        let own = own_files(entry, file, &path).map_err(|rule| self.error(decision, rule))?;
        let chosen = match own.is_empty() {
            true if path.exists() => self.files_at(&path, stated.clone()),
            true => {
                return Err(self.error(
                    decision,
                    format!(
                        "{} has no file {file}, and there is no {}",
                        student.name,
                        show::path(&path)
                    ),
                ));
            }
            false => {
                own.iter().map(|&own| HandedIn { problem: stated.clone(), ..own.clone() }).collect()
            }
        };
        let chosen = Vec::from_iter(chosen.into_iter().map(without_txt));
        let mut ways = vec![chosen.clone()];
        if let ([only], [start]) = (&own[..], &chosen[..]) {
            let serves_it = |other: &&HandedIn| {
                !versions::is_version_of(&other.name, &only.name)
                    && fit::best(other, self.problems).1.is_none_or(|own| problems.contains(&own))
            };
            let others = entry
                .files
                .iter()
                .filter(serves_it)
                .map(|other| HandedIn { problem: stated.clone(), ..other.clone() });
            ways.insert(0, others.chain([start.clone()]).collect());
        }
        let mut settled = Vec::new();
        for (number, files) in ways.iter().enumerate() {
            let found = solutions::of_student(
                &Entry::of_only(files.clone()),
                self.problems,
                self.forms,
                self.config.build_context(),
            )?;
            let is_alone = number + 1 == ways.len();
            let is_chosen = |way: &Candidate| {
                matches!(way.method, Method::Program(_))
                    && (is_alone
                        || (way.file.starts_with(&chosen[0].name) && way.counts == Counts::Always))
            };
            for &problem in problems {
                let candidates = Vec::from_iter(
                    found.solutions[problem].iter().filter(|way| is_chosen(way)).cloned(),
                );
                if candidates.iter().any(|way| way.fit != fit::Fit::Nothing)
                    && !settled.contains(&problem)
                {
                    (student.solutions[problem], student.hand_ins[problem]) =
                        (candidates, found.hand_ins[problem].clone());
                    settled.push(problem);
                }
            }
        }
        student.strays.retain(|stray| own.iter().all(|file| !stray.starts_with(&file.name)));
        let help = if stated.is_some() {
            "`mark` sets a mark without judging"
        } else {
            "`problem` says which one it is for"
        };
        match settled.is_empty() {
            true => Err(self
                .error(decision, format!("{file} holds no solution that caserun can judge"))
                .with_help(help)),
            false => Ok(settled),
        }
    }

    /// The files of the file, the folder or the archive at `path`.
    fn files_at(&self, path: &Path, problem: Option<String>) -> Vec<HandedIn> {
        let named = if path.is_dir() {
            listing(path, &[], 0)
        } else {
            vec![(fs::name_of(path).into_owned(), fs::resolve(path))]
        };
        let owned = Vec::from_iter(
            named.into_iter().map(|(name, path)| (Owner::of_any(name, problem.clone()), path)),
        );
        if owned.is_empty() {
            Vec::new()
        } else {
            Entry::of(owned, self.problems, self.config.build_context()).files
        }
    }
}

/// The student's files that are called `name`, lie in a folder of that name, or lie at `path`.
fn own_files<'a>(
    entry: &'a Entry,
    name: &str,
    path: &Path,
) -> std::result::Result<Vec<&'a HandedIn>, String> {
    let all =
        || entry.files.iter().chain(&entry.set_aside).chain(&entry.in_litter).chain(&entry.hidden);
    let name = composed(name.trim_start_matches("./").trim_end_matches('/'));
    let is_it = |file: &&HandedIn| {
        Path::new(&file.name).starts_with(&*name)
            || file.alias.as_deref() == Some(&name)
            || fs::resolve(&file.path) == fs::resolve(path)
    };
    let found = Vec::from_iter(all().filter(is_it));
    let by_end = Vec::from_iter(all().filter(|file| Path::new(&file.name).ends_with(&*name)));
    match (found.is_empty(), &by_end[..]) {
        (true, [_, _, ..]) => Err(format!(
            "{name} could be {}",
            show::some_of(&Vec::from_iter(by_end.iter().map(|file| file.name.clone())))
        )),
        (true, _) => Ok(by_end),
        (false, _) => Ok(found),
    }
}

/// `sum.py` for `sum.py.txt`.
fn without_txt(mut file: HandedIn) -> HandedIn {
    let length =
        file.name.strip_suffix(".txt").filter(|name| is_source_name(name.as_ref())).map(str::len);
    file.name.truncate(length.unwrap_or(file.name.len()));
    file
}

/// What the sheet and the feedback say of a decision.
fn phrase(Decision { file, mark, factor, reason, .. }: &Decision) -> String {
    let file = file.as_ref().map(|file| format!("{} was judged", fs::name_of(file.as_ref())));
    let mark = mark.map(|mark| format!("the mark was set to {mark}"));
    let factor = factor.map(|factor| format!("the mark was multiplied by {factor}"));
    let acts = Vec::from_iter(file.into_iter().chain(mark).chain(factor)).join(" and ");
    let reason = show::one_line(reason.as_bytes(), 2000);
    show::text(&if reason.is_empty() { acts } else { format!("{acts} ({reason})") })
}
