//! Grades a class: one job with the students as its solvers, and then the sheet and the feedback.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::hidden::Hidden;
use super::invocation::{Frontend, Invocation, extent_of, reports};
use super::run::left_out;
use super::time_limit;
use crate::config::Reuse;
use crate::engine::guard::Target;
use crate::engine::{Job, Keep, Plan};
use crate::error::{Error, Result};
use crate::model::{Command, Fold, Isolation, Standing};
use crate::open::{Class, Opener, ProblemSet};
use crate::report::feedback::{self, Feedback};
use crate::report::sheet::SheetFile;
use crate::report::{Row, Scope, Summary, read_and_merge, summarise_grades};
use crate::text::{natural, show, sort};
use crate::{builtin, fs};

pub struct Request {
    pub sheet: SheetFile,
    pub feedback: PathBuf,
    /// Globs of the cases of which a student learns only the verdict.
    pub hidden: Vec<String>,
    /// Under `--only`, the names of the students who are not graded now. Their earlier rows stand.
    pub others: Option<Vec<String>>,
}

pub fn grade(
    opener: &Opener<'_>,
    class: &Class,
    request: &Request,
    frontend: Frontend<'_>,
) -> Result<Summary> {
    let mut writes = vec![
        (Target::OutputFolder, opener.output.clone()),
        (Target::Sheet, request.sheet.path.clone()),
        (Target::FeedbackFolder, request.feedback.clone()),
    ];
    let mut set = opener.open_class(class)?;
    set.is_partial |= request.others.is_some();
    ensure_marks_can_be_known(&set)?;
    let reports = reports(opener);
    let files =
        writes.iter().map(|(_, path)| path).chain(reports.iter().map(|report| &report.path));
    keep_folders_apart(&mut set, &opener.output, files.collect());
    let mut plan = Plan::new(set, &opener.config.selection)?;
    let hidden = Hidden::read(&opener.output, &request.hidden, &plan.set.cases)?;
    let earlier = match &request.others {
        Some(_) if hidden.has_new_glob() && request.feedback.exists() => {
            let reason = "the other students' feedback shows cases that --hide now names";
            return Err(grade_them_all(reason));
        }
        Some(others) => Some(earlier_rows(&reports[0].path, class, others, request, &plan)?),
        None => None,
    };

    let file_for = |name| (Target::Feedback, feedback::path_for(&request.feedback, name));
    writes.extend(class.students.iter().map(|student| file_for(&student.name)));
    let mut invocation = Invocation::start(opener, &[&plan], writes, frontend)?;
    invocation.reporter.warn(hidden.warning().as_slice())?;
    let graded: HashSet<_> = earlier.iter().flatten().map(|row| &row.solver).collect();
    let ungraded = request.others.iter().flatten().filter(|name| !graded.contains(name));
    let ungraded = Vec::from_iter(ungraded.map(String::as_str)).join(", ");
    if !ungraded.is_empty() {
        invocation
            .reporter
            .warn(&[format!("never graded, and so not in the sheet: {ungraded}")])?;
    }
    let flags = &opener.config.flags;
    if flags.default_isolation != Isolation::Confined && !flags.settings.no_confine {
        let risk = "this system cannot confine programs, so the students' can read and change whatever you can";
        invocation.reporter.warn(&[risk.to_owned()])?;
    }
    invocation.build(&plan)?;
    let output = invocation.claim(&opener.output, &plan)?;
    time_limit::infer_all(&mut invocation, &mut plan.set, &output)?;
    let mut job = Job::new(&plan, Keep::In(&output), opener.config);
    if earlier.is_some() {
        job.reuse = Reuse::Nothing;
    }
    let mut rows = Vec::new();
    let work = invocation.run_into(job, &mut rows, &mut |_| {})?;
    if let Some(earlier) = earlier {
        rows = joined(earlier, rows);
    }

    invocation.report(&rows)?;
    let mut summary = summarise_grades(&rows, extent_of(&plan));
    if work.rows_carried + work.rows_rechecked > 0 {
        let results = show::counted(work.rows_carried, "result");
        let note = format!("{results} carried over, since nothing that decides them has changed.");
        summary.notes.push(note);
    }
    summary.notes.extend(left_out(&[&plan]));
    if !summary.tallies.is_complete() {
        let note = "No sheet and no feedback were written, since not every case was run.";
        summary.notes.push(note.to_owned());
        return invocation.reporter.finish(summary);
    }
    request.sheet.write(&summary.tallies)?;
    let hidden = &hidden.keep(&plan.set.cases)?;
    for student in &class.students {
        let solutions = class.problems.iter().zip(&student.solutions);
        let files = solutions.map(|(problem, (_, file))| (&*problem.name, &**file));
        let (name, files, strays) = (&student.name, files.collect(), &student.strays);
        let feedback = Feedback { student: name, files, strays, hidden };
        feedback.write(&request.feedback, &summary.tallies, &rows)?;
    }
    summary.note_written("Sheet", &request.sheet.path);
    summary.note_written("Feedback", &request.feedback);
    invocation.reporter.finish(summary)
}

/// A group's points are shared out by what each case is worth, which a score without a ceiling does not say.
fn ensure_marks_can_be_known(set: &ProblemSet) -> Result<()> {
    for case in set.cases.iter() {
        let problem = &set.problems[case.problem];
        let mut groups = case.extra.grouping.iter().flat_map(|grouping| grouping.own());
        let has_no_ceiling = case.extra.worth.unwrap_or(problem.worth).objective().is_some();
        if has_no_ceiling && groups.any(|group| group.points.is_some() && group.fold != Fold::All) {
            let name = builtin::spell(&problem.name);
            let lack = "have no ceiling under --maximize or --minimize, so they give no mark";
            let cause = format!("the scores of {name} {lack}");
            return Err(Error::new(cause).with_help("pass --max-score, or add a group with `scoring = \"sum\"` and no `points` to take the scores as they are"));
        }
    }
    Ok(())
}

/// A student may be called like one of the `files` in the output folder, such as `marks.csv`. Their
/// outputs then go in a folder of another name.
fn keep_folders_apart(set: &mut ProblemSet, output: &Path, files: Vec<&PathBuf>) {
    let top_name = |file: &&PathBuf| {
        Some(fs::relative_to(output, file)?.iter().next()?.to_string_lossy().to_lowercase())
    };
    let taken: HashSet<_> = files.iter().filter_map(top_name).collect();
    let solvers = set.solvers.iter_mut().flatten();
    for solver in solvers.filter(|solver| taken.contains(&solver.name.to_lowercase())) {
        solver.folder = Some(format!("{} (student)", solver.name));
    }
}

/// The rows of the students who are not graded now. They must be of this class, and for today's cases.
fn earlier_rows(
    report: &Path,
    class: &Class,
    others: &[String],
    request: &Request,
    plan: &Plan,
) -> Result<Vec<Row>> {
    let name = show::path(report);
    match report.exists() {
        true => {}
        false if request.sheet.path.exists() => {
            let reason = format!("there is no {name} to keep the other students' marks from");
            return Err(grade_them_all(&reason));
        }
        false => return Ok(Vec::new()),
    }
    let mut rows = read_and_merge(&[report])?.rows;
    // An older report does not name its command, but in a grading every case is in a group.
    let is_of_grading = |row: &Row| {
        row.command().map_or(row.grouping.is_some(), |command| command == Command::Grade)
    };
    let is_grading = rows.iter().all(is_of_grading);
    let others: HashSet<_> = others.iter().collect();
    rows.retain(|row| others.contains(&row.solver) || !class.has(&row.solver, &row.solver_id));
    let graded: HashSet<_> = rows.iter().map(|row| &row.solver).collect();
    if !is_grading || !(graded.is_subset(&others) || others.is_subset(&graded)) {
        return Err(grade_them_all(&format!("{name} is not from a grading of this class")));
    }
    let before: HashMap<_, _> = rows.iter().map(|row| (&*row.case, &row.grouping)).collect();
    let now = plan.set.cases.iter().map(|case| (case.name, &case.extra.grouping));
    if !before.is_empty() && before != now.collect() {
        return Err(grade_them_all("the other students were last graded on other cases or groups"));
    }
    if rows.iter().any(|row| row.standing() == Standing::Skipped) {
        return Err(grade_them_all("the last grading was cut short"));
    }
    Ok(rows)
}

fn grade_them_all(reason: &str) -> Error {
    Error::new(reason.to_owned())
        .with_help("leave out --only: what has not changed does not run again")
}

/// The rows of one whole grading, in the order of the `new` rows' cases.
fn joined(earlier: Vec<Row>, new: Vec<Row>) -> Vec<Row> {
    let numbers: HashMap<_, _> =
        new.iter().map(|row| (row.case.clone(), row.case_number)).collect();
    let mut rows = [earlier, new].concat();
    let scope =
        Arc::new(Scope { command: Some(Command::Grade), rows: rows.len(), ..Scope::default() });
    for row in &mut rows {
        (row.case_number, row.scope) =
            (numbers.get(&row.case).copied().flatten(), Some(scope.clone()));
    }
    let by_name = |a: &Row, b: &Row| natural::compare(&a.solver, &b.solver);
    sort::by(&mut rows, |a, b| a.case_number.cmp(&b.case_number).then_with(|| by_name(a, b)));
    rows
}
