//! Under `--only`, the rows of the students who are not graded now.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use crate::build::{Fingerprint, Languages, Programs, named_paths};
use crate::config::Config;
use crate::engine::{Plan, standard_of};
use crate::error::{Error, Result};
use crate::fs::{self, Digest};
use crate::model::{Command, Standing};
use crate::open::Class;
use crate::report::{Row, hash_text, read_and_merge};
use crate::text::{natural, show, sort};

/// Whether earlier rows can stand in one sheet with new ones.
#[derive(PartialEq, Eq)]
pub enum Standard {
    Same,
    Changed,
    /// The report is of an older format, or was merged from shards.
    NotKnown,
}

/// An id of all that decides a mark, other than the student's own work.
pub fn standard_id(plan: &Plan, programs: &Programs, config: &Config) -> String {
    let layers =
        config.problems.iter().map(|table| &table.settings).chain([&config.flags.settings]);
    let (flags, sanitize): (Vec<_>, Vec<_>) = layers
        .clone()
        .map(|layer| (layer.compile_flags.clone().unwrap_or_default(), layer.sanitize))
        .unzip();
    // A command's first word is an installed program, and its neighbours are no part of the course.
    let commands = config.languages.adjustments().into_iter().flat_map(|[compile, run, flags]| {
        compile.words().iter().skip(1).chain(run.words().iter().skip(1)).chain(flags.words())
    });
    let words = Vec::from_iter(commands.chain(flags.iter().flatten()).cloned());
    let named = [Path::new(""), config.document.folder()].map(|folder| named_paths(&words, folder));
    let settings = Digest::of_value(&(flags, sanitize, config.languages.adjustments()));
    let factors = config.languages.time_factors.iter().map(|factor| Digest::of_value(&factor));
    let settings = factors.fold(settings, Digest::then);
    let libraries = [named.concat(), Languages::library_paths()].concat();
    let submissions = plan.set.submissions.iter().map(|folder| fs::resolve(folder)).collect();
    let building = Fingerprint::of_code(libraries, submissions).digest().then(settings);
    let scaffolds = Vec::from_iter(layers.map(|layer| (&layer.build, &layer.start, &layer.with)));
    let scaffold =
        Fingerprint::take(Digest::of_value(&scaffolds), plan.set.teachers_files.clone()).digest();
    // A class without these keeps the id that earlier releases gave it.
    let has_scaffold = scaffolds.iter().any(|layer| *layer != (&None, &None, &None))
        || plan.set.cases.iter().any(|case| case.extra.terms.is_some());
    let building = if has_scaffold { building.then(scaffold) } else { building };
    let harnesses = plan.set.packages.iter().map(|(_, package)| package.harness.digest());
    hash_text(harnesses.fold(standard_of(plan, programs).then(building), Digest::then).short())
}

/// The rows in `report` of the `others`, who are not graded now. They must be of this class. Whoever has other
/// decisions than at that time is taken out of `others`.
pub fn rows(
    report: &Path,
    sheet: &Path,
    class: &Class,
    others: &mut HashSet<String>,
) -> Result<Vec<Row>> {
    let name = show::path(report);
    match report.exists() {
        true => {}
        false if sheet.exists() => {
            return Err(grade_them_all(&format!(
                "there is no {name} to keep the other students' marks from"
            )));
        }
        false => return Ok(Vec::new()),
    }
    let mut rows = read_and_merge(&[report])?.rows;
    // An older report does not name its command, but in a grading every case is in a group.
    let is_of_grading = |row: &Row| {
        row.command().map_or(row.grouping.is_some(), |command| command == Command::Grade)
    };
    let is_grading = rows.iter().all(is_of_grading);
    let mut then = HashMap::<_, BTreeSet<_>>::new();
    for (row, remarks) in rows.iter().filter_map(|row| Some((row, row.remarks.as_ref()?))) {
        then.entry(&row.solver)
            .or_default()
            .extend(remarks.decisions.iter().map(|decision| (&row.problem, decision)));
    }
    for student in &class.students {
        let now = class.problems.iter().zip(&student.remarks);
        let now = now.flat_map(|(problem, remarks)| {
            remarks.decisions.iter().map(|decision| (&problem.name, decision))
        });
        if then.remove(&student.name).unwrap_or_default() != now.collect() {
            others.remove(&student.name);
        }
    }
    // A student's name changes when a namesake comes or goes, so the id counts too.
    let named =
        Vec::from_iter(class.students.iter().filter(|student| !others.contains(&student.name)));
    let is_named = |row: &Row| {
        named
            .iter()
            .any(|one| one.name == row.solver || (one.id == row.solver_id && !one.id.is_empty()))
    };
    rows.retain(|row| others.contains(&row.solver) || !is_named(row));
    let graded: HashSet<_> = rows.iter().map(|row| row.solver.clone()).collect();
    if !is_grading || !(graded.is_subset(others) || others.is_subset(&graded)) {
        return Err(grade_them_all(&format!("{name} is not from a grading of this class")));
    }
    if rows.iter().any(|row| row.standing() == Standing::Skipped) {
        return Err(grade_them_all("the last grading was cut short"));
    }
    Ok(rows)
}

/// `id` is today's [`standard_id`].
pub fn standard_in(rows: &[Row], plan: &Plan, id: &str) -> Standard {
    let before: HashMap<_, _> = rows.iter().map(|row| (&*row.case, &row.grouping)).collect();
    let now = plan.set.cases.iter().map(|case| (case.name, &case.extra.grouping));
    match rows.first().map(|row| row.scope.as_ref().map_or("", |scope| &scope.standard)) {
        None => Standard::Same,
        Some(_) if before != now.collect() => Standard::Changed,
        Some("") => Standard::NotKnown,
        Some(earlier) if earlier == id => Standard::Same,
        Some(_) => Standard::Changed,
    }
}

pub fn grade_them_all(reason: &str) -> Error {
    Error::new(reason.to_owned())
        .with_help("leave out --only: what has not changed does not run again")
}

/// The rows of one whole grading, in the order of the `new` rows' cases.
pub fn joined(earlier: Vec<Row>, new: Vec<Row>) -> Vec<Row> {
    let numbers: HashMap<_, _> =
        new.iter().map(|row| (row.case.clone(), row.case_number)).collect();
    let mut rows = [earlier, new].concat();
    rows.iter_mut().for_each(|row| row.case_number = numbers.get(&row.case).copied().flatten());
    let by_name = |a: &Row, b: &Row| natural::compare(&a.solver, &b.solver);
    sort::by(&mut rows, |a, b| a.case_number.cmp(&b.case_number).then_with(|| by_name(a, b)));
    rows
}
