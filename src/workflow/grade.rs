//! Grades a class: one run with the students as its solvers, and then the sheet and the feedback.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Gatherer, Host, Observer, Plan, Work, guard, run, time_limit};
use crate::config::{Globs, Reuse, Settings};
use crate::error::{Error, Result};
use crate::report::feedback::{self, Feedback};
use crate::report::sheet::SheetFile;
use crate::report::{Coverage, Row, Scope, Summary, read_and_merge};
use crate::source::class::Class;
use crate::text::decode::composed;
use crate::text::{natural, near_miss};

pub struct Request {
    pub sheet: SheetFile,
    pub feedback: PathBuf,
    /// The cases of which a student learns only the verdict.
    pub hidden: Globs,
    /// Only the class's students are graded, and the earlier report's rows stand for the rest.
    pub keeps_others: bool,
}

pub struct Graded {
    pub rows: Vec<Row>,
    pub summary: Summary,
    pub work: Work,
    pub warnings: Vec<String>,
}

/// Leaves only the students that `names` name, by name or by id.
pub fn keep_only(class: &mut Class, names: &[String]) -> Result<()> {
    let plain = |name: &str| composed(name).to_lowercase();
    let is_called = |student: &crate::source::class::Student, name: &String| {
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
    if !request.hidden.is_empty()
        && !plan.all().any(|case| feedback::is_hidden(&request.hidden, case.name))
    {
        return Err(Error::new("--hide matches no case, so the feedback would show them all")
            .with_help(format!(
                "it is matched against paths such as {}",
                plan.source.case(0).name
            )));
    }
    feedback::ensure_replaceable(
        &request.feedback,
        class.students.iter().map(|student| student.name.as_str()),
    )?;
    let earlier = if request.keeps_others {
        earlier_rows(&settings.outputs.reports()[0].path, class)?
    } else {
        Vec::new()
    };

    let mut step = settings.clone();
    step.outputs.has_reports = false;
    if request.keeps_others {
        step.selection.reuse = Reuse::Nothing;
    }
    let mut gatherer = Gatherer::new(observer);
    let mut conclusion = run(&step, &plan, host, &mut gatherer)?;
    let mut rows = gatherer.rows;
    if request.keeps_others {
        conclusion.warnings.extend(other_cases(&earlier, &rows));
        rows = joined(earlier, rows);
    }
    let summary = run::report(settings, &rows)?;
    if summary.is_complete() {
        request.sheet.write(&summary)?;
        for student in &class.students {
            let strays = student.strays.iter().map(ToString::to_string).collect();
            let files = class
                .problems
                .iter()
                .zip(&student.solutions)
                .map(|(problem, (_, file))| (&*problem.name, &**file))
                .collect();
            Feedback { student: &student.name, files, strays, hidden: &request.hidden }.write(
                &request.feedback,
                &summary,
                &rows,
            )?;
        }
    }
    Ok(Graded { rows, summary, work: conclusion.work, warnings: conclusion.warnings })
}

/// Of the students who are not being graded now.
fn earlier_rows(report: &Path, class: &Class) -> Result<Vec<Row>> {
    let mut rows = if report.exists() { read_and_merge(&[report])?.rows } else { Vec::new() };
    rows.retain(|row| class.students.iter().all(|student| student.name != row.solver));
    Ok(rows)
}

fn other_cases(earlier: &[Row], new: &[Row]) -> Option<String> {
    let [before, now] =
        [earlier, new].map(|rows| rows.iter().map(|row| &row.case).collect::<BTreeSet<_>>());
    (!before.is_empty() && before != now)
        .then(|| "the other students were graded on other cases: grade them all again".to_owned())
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
