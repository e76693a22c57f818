//! Grades a class: one run with the students as its solvers, and then the sheet and the feedback.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Gatherer, Host, Observer, Plan, Work, guard, run, time_limit};
use crate::config::{self, Reuse, Settings};
use crate::error::{Context, Error, Result};
use crate::fs::{self, PendingFile};
use crate::open::class::Class;
use crate::report::feedback::{self, Feedback};
use crate::report::sheet::SheetFile;
use crate::report::{Coverage, Row, Scope, Tallies, read_and_merge};
use crate::text::decode::composed;
use crate::text::{natural, near_miss, show};

/// In the output folder: the globs of the last `--hide`, so that forgetting it reveals nothing.
const HIDDEN_FILE: &str = ".caserun-hidden";

pub struct Request {
    pub sheet: SheetFile,
    pub feedback: PathBuf,
    /// Globs of the cases of which a student learns only the verdict.
    pub hidden: Vec<String>,
    /// Only the class's students are graded, and the earlier report's rows stand for the rest.
    pub keeps_others: bool,
}

pub struct Graded {
    pub rows: Vec<Row>,
    pub summary: Tallies,
    pub work: Work,
    pub warnings: Vec<String>,
}

/// Leaves only the students that `names` name, by name or by id.
pub fn keep_only(class: &mut Class, names: &[String]) -> Result<()> {
    let plain = |name: &str| composed(name).to_lowercase();
    let is_called = |student: &crate::open::class::Student, name: &String| {
        plain(&student.name) == plain(name) || student.id == *name
    };
    if let Some(name) =
        names.iter().find(|name| !class.students.iter().any(|student| is_called(student, name)))
    {
        let known = class.students.iter().map(|student| student.name.as_str());
        return Err(
            Error::new(format!("there is no student `{name}`")).with_help(near_miss(name, known))
        );
    }
    class.students.retain(|student| names.iter().any(|name| is_called(student, name)));
    Ok(())
}

pub fn grade(
    class: &Class,
    request: &Request,
    settings: &Settings,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Graded> {
    let cases = class
        .cases(settings, &mut |package| time_limit::infer(package, settings, host, observer))?;
    let plan = Plan::of(
        Box::new(if request.keeps_others { cases.partial() } else { cases }),
        &settings.selection,
    )?;
    plan.source.warnings().iter().for_each(|warning| observer.warn(warning));
    guard::ensure_safe_to_start(settings, &plan)?;
    guard::ensure_outside(&[&request.sheet.path, &request.feedback], &plan)?;
    let is_sheet = |path: &Path| fs::resolve(path) == fs::resolve(&request.sheet.path);
    if settings.outputs.reports().iter().any(|report| is_sheet(&report.path)) {
        return Err(Error::new(format!(
            "{} cannot be both the sheet and a report",
            show::path(&request.sheet.path)
        )));
    }
    let hidden_file = settings.outputs.folder.join(HIDDEN_FILE);
    let globs = globs_to_hide(request, &hidden_file, &plan, observer)?;
    let hidden = config::case_globs(&globs)?;
    feedback::ensure_replaceable(
        &request.feedback,
        class.students.iter().map(|student| student.name.as_str()),
    )?;
    let earlier = if request.keeps_others {
        earlier_rows(&settings.outputs.reports()[0].path, class, request, &plan)?
    } else {
        Vec::new()
    };

    let mut step = settings.clone();
    step.outputs.has_reports = false;
    if request.keeps_others {
        step.selection.reuse = Reuse::Nothing;
    }
    let mut gatherer = Gatherer::new(observer);
    let conclusion = run(&step, &plan, host, &mut gatherer)?;
    let mut rows = gatherer.rows;
    if request.keeps_others {
        rows = joined(earlier, rows);
    }
    let summary = run::report(settings, &rows)?;
    if summary.is_complete() {
        request.sheet.write(&summary)?;
        if !globs.is_empty() {
            let write = |mut file: PendingFile| {
                writeln!(file, "{}", globs.join("\n")).and_then(|()| file.replace())
            };
            PendingFile::create(&hidden_file).and_then(write).or_cannot("write", &hidden_file)?;
        }
        for student in &class.students {
            let strays = student.strays.iter().map(ToString::to_string).collect();
            let files = class
                .problems
                .iter()
                .zip(&student.solutions)
                .map(|(problem, (_, file))| (&*problem.name, &**file))
                .collect();
            Feedback { student: &student.name, files, strays, hidden: &hidden }.write(
                &request.feedback,
                &summary,
                &rows,
            )?;
        }
    }
    Ok(Graded { rows, summary, work: conclusion.work, warnings: conclusion.warnings })
}

fn globs_to_hide(
    request: &Request,
    file: &Path,
    plan: &Plan,
    observer: &mut dyn Observer,
) -> Result<Vec<String>> {
    let text = if file.exists() {
        std::fs::read_to_string(file).or_cannot("read", file)?
    } else {
        String::new()
    };
    let earlier: Vec<_> = text.lines().map(str::to_owned).collect();
    if request.hidden.is_empty() {
        if !earlier.is_empty() {
            let file = show::path(file);
            observer.warn(&format!(
                "{} stays hidden, as before; to show it, delete {file}",
                earlier.join(" and ")
            ));
        }
        return Ok(earlier);
    }
    for glob in &request.hidden {
        let hidden = config::case_globs(std::slice::from_ref(glob))?;
        if !plan.all().any(|case| feedback::is_hidden(&hidden, case.name)) {
            return Err(Error::new(format!("--hide matches no case: {glob}")).with_help(format!(
                "it is matched against paths such as {}",
                plan.source.case(0).name
            )));
        }
    }
    if request.keeps_others
        && request.feedback.exists()
        && request.hidden.iter().any(|glob| !earlier.contains(glob))
    {
        return Err(grade_them_all(
            "the other students' feedback shows cases that --hide now names",
        ));
    }
    Ok(request.hidden.clone())
}

/// Of the students who are not being graded now. They must be for exactly today's cases.
fn earlier_rows(report: &Path, class: &Class, request: &Request, plan: &Plan) -> Result<Vec<Row>> {
    if !report.exists() {
        let lack =
            format!("there is no {} to keep the other students' marks from", show::path(report));
        return if request.sheet.path.exists() {
            Err(grade_them_all(&lack))
        } else {
            Ok(Vec::new())
        };
    }
    let mut rows = read_and_merge(&[report])?.rows;
    rows.retain(|row| class.students.iter().all(|student| student.name != row.solver));
    let before: BTreeSet<_> = rows.iter().map(|row| row.case.as_str()).collect();
    if !before.is_empty() && before != plan.all().map(|case| case.name).collect() {
        return Err(grade_them_all("the other students were last graded on other cases"));
    }
    Ok(rows)
}

fn grade_them_all(reason: &str) -> Error {
    Error::new(reason.to_owned())
        .with_help("leave out --only: what has not changed does not run again".to_owned())
}

fn joined(earlier: Vec<Row>, new: Vec<Row>) -> Vec<Row> {
    let mut rows = [earlier, new].concat();
    rows.sort_by(|a, b| {
        natural::compare(&a.case, &b.case).then_with(|| natural::compare(&a.solver, &b.solver))
    });
    let scope = Arc::new(Scope { coverage: Coverage::All, rows: rows.len(), shard: None });
    rows.iter_mut().for_each(|row| row.scope = Some(scope.clone()));
    rows
}
