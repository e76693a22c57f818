//! The steps of a grading, in order.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::changes::{Grading, Marks};
use super::earlier::{self, Standard};
use super::handing_back::{Explanations, Gradebook, Results, write_zip};
use super::hidden::Hidden;
use super::{candidates, copies, to_decide};
use crate::build::named_paths;
use crate::config::Reuse;
use crate::engine::guard::Target;
use crate::engine::{Job, Keep, Plan};
use crate::error::{Error, Result};
use crate::model::{Case, Fold, Isolation, Objective, Remarks, Standing};
use crate::open::{Class, Opener, ProblemSet, Student};
use crate::report::for_students::Explainer;
use crate::report::sheet::SheetFile;
use crate::report::teachers_code::TeachersCode;
use crate::report::{
    Coverage, Event, Reporter, Row, Scope, Section, Summary, feedback, summarise_grades,
};
use crate::text::show;
use crate::workflow::invocation::{Frontend, Invocation, extent_of, reports};
use crate::workflow::run::left_out;
use crate::workflow::time_limit;
use crate::{builtin, fs, store};

pub struct Request<'a> {
    pub sheet: SheetFile,
    /// The folder, and a zip of it for the course site.
    pub feedback: PathBuf,
    pub feedback_zip: Option<PathBuf>,
    pub gradebook: Option<Gradebook<'a>>,
    /// Globs of the cases of which a student learns only the verdict.
    pub hidden: Vec<String>,
    /// Under `--only`, the names of the students who are not graded now. Their earlier rows stand.
    pub others: Option<HashSet<String>>,
}

pub fn grade(
    opener: &Opener<'_>,
    class: &Class,
    mut set: ProblemSet,
    request: &Request<'_>,
    frontend: Frontend<'_>,
) -> Result<Summary> {
    let mut writes = vec![
        (Target::OutputFolder, opener.output.clone()),
        (Target::Sheet, request.sheet.path.clone()),
        (Target::FeedbackFolder, request.feedback.clone()),
    ];
    writes.extend(request.feedback_zip.clone().map(|path| (Target::FeedbackZip, path)));
    writes.extend(
        request.gradebook.as_ref().map(|gradebook| (Target::Gradebook, gradebook.path.clone())),
    );
    ensure_marks_can_be_known(&set)?;
    let reports = reports(opener);
    let files =
        writes.iter().map(|(_, path)| path).chain(reports.iter().map(|report| &report.path));
    keep_folders_apart(&mut set, &opener.output, files.collect());
    let hidden = Hidden::read(&opener.output, &request.hidden, opener.config, &set)?;
    let mut others = request.others.clone();
    let earlier = match &mut others {
        Some(_) if hidden.has_new_glob() && request.feedback.exists() => {
            return Err(earlier::grade_them_all(
                "the other students' feedback shows cases that are now hidden",
            ));
        }
        Some(others) => Some(earlier::rows(&reports[0].path, &request.sheet.path, class, others)?),
        None => None,
    };
    let everyone = set.solvers.clone();
    if let Some(others) = &others {
        set.solvers
            .iter_mut()
            .for_each(|solvers| solvers.retain(|solver| !others.contains(&solver.name)));
        set.is_partial = true;
    }
    let mut plan = Plan::new(set, &opener.config.selection)?;
    let file_for = |name| (Target::Feedback, feedback::path_for(&request.feedback, name));
    writes.extend(class.students.iter().map(|student| file_for(&student.name)));
    let mut invocation = Invocation::start(opener, &[&plan], writes, frontend)?;
    invocation.reporter.warn(hidden.warning().as_slice())?;
    invocation.reporter.warn(&where_lower_is_better(&plan.set))?;
    let flags = &opener.config.flags;
    if flags.default_isolation != Isolation::Confined && !flags.settings.no_confine {
        let risk = "this system cannot confine programs, so the students' can read and change whatever you can";
        invocation.reporter.warn(&[risk.to_owned()])?;
    }
    invocation.build(&plan)?;
    let output = invocation.claim(&opener.output, &plan)?;
    time_limit::infer_all(&mut invocation, &mut plan.set, &output)?;
    let mut standard =
        earlier::standard_id(&plan, &invocation.engine.builds.programs, opener.config);
    let earlier = match earlier.as_deref().map(|rows| earlier::standard_in(rows, &plan, &standard))
    {
        Some(Standard::Changed) => {
            let change = "the tests, the limits or the settings have changed, so every student is graded again";
            invocation.reporter.warn(&[change.to_owned()])?;
            (plan.set.solvers, plan.set.is_partial) = (everyone, false);
            invocation.build(&plan)?;
            None
        }
        Some(Standard::NotKnown) => {
            let doubt = "the report does not tell whether the other students were graded on today's tests and limits; without --only, they are";
            invocation.reporter.warn(&[doubt.to_owned()])?;
            standard.clear();
            earlier
        }
        Some(Standard::Same) | None => earlier,
    };
    let chosen = candidates::settle(&mut invocation, &mut plan.set, class, &output)?;
    let mut job = Job::new(&plan, Keep::In(&output), opener.config);
    if earlier.is_some() {
        job.reuse = Reuse::Nothing;
    }
    let (mut rows, mut explanations) = (Vec::new(), Explanations::new());
    let explainer = explainer_for(opener, &plan.set)?;
    let work = invocation.run_into(job, &mut rows, &mut |event| {
        if let Event::Judged(record, row) = event
            && row.standing() == Standing::Failed
        {
            explanations
                .entry(row.solver.clone())
                .or_default()
                .insert(row.case.clone(), explainer.explain(record));
        }
    })?;
    let mut scope = Scope { standard, ..Scope::clone(&work.scope) };
    if let Some(earlier) = earlier {
        rows = earlier::joined(earlier, rows);
        (scope.rows, scope.coverage) = (rows.len(), Coverage::All);
        invocation.reporter.warn(never_graded(class, &rows).as_slice())?;
    }
    let scope = Arc::new(scope);
    rows.iter_mut().for_each(|row| row.scope = Some(scope.clone()));
    add_remarks(&mut rows, class, &plan.set);
    invocation.report(&rows)?;
    let mut summary = summarise_grades(&rows, extent_of(&plan));
    if work.rows_carried > 0 {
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
    let hidden = &hidden.keep(&plan.set.cases)?;
    let (tallies, rows) = (&summary.tallies, &rows[..]);
    let results =
        Results { class, chosen: &chosen, hidden, explanations: &explanations, tallies, rows };
    let problems =
        Vec::from_iter(plan.set.problems.iter().map(|problem| builtin::spell(&problem.name)));
    let is_judged =
        |student: &&Student| chosen.contains_key(&(student.name.clone(), problems[0].to_owned()));
    let students = &Vec::from_iter(class.students.iter().filter(is_judged));
    let before = Marks::read(output.path());
    let marks = before.after(&Grading {
        students,
        problems: &problems,
        tallies,
        rows,
        standard: &scope.standard,
    });
    let (changes, unused_names) = marks.since(&before, students);
    write_files(request, &results, &unused_names, output.path(), &mut invocation.reporter)?;
    marks.write(output.path())?;
    let copies = copies::in_class(class, &opener.config.languages);
    let findings = changes.into_iter().chain(copies).chain(to_decide::finding(tallies, &chosen));
    summary.sections.push(Section { findings: findings.collect(), ..Section::default() });
    invocation.reporter.finish(summary)
}

fn write_files(
    request: &Request<'_>,
    results: &Results<'_>,
    unused_names: &[&str],
    output: &Path,
    reporter: &mut Reporter<'_>,
) -> Result<()> {
    let Results { class, tallies, .. } = *results;
    let record = &store::written_sheets(output);
    reporter.warn(request.sheet.write(tallies, Some(record))?.as_slice())?;
    reporter.note_written("Sheet", &request.sheet.path);
    if let Some(gradebook) = &request.gradebook {
        reporter.warn(&gradebook.write(class, tallies, record)?)?;
        reporter.note_written("Gradebook", &gradebook.path);
    }
    reporter.warn(&results.write_feedback(&request.feedback, unused_names)?)?;
    if let Some(zip) = &request.feedback_zip {
        reporter.warn(write_zip(zip, &request.feedback, class)?.as_slice())?;
    }
    reporter.note_written("Feedback", request.feedback_zip.as_ref().unwrap_or(&request.feedback));
    Ok(())
}

/// A driver that a flag names is the teacher's code too.
fn explainer_for(opener: &Opener<'_>, set: &ProblemSet) -> Result<Explainer> {
    let config = opener.config;
    let layers =
        config.problems.iter().map(|table| &table.settings).chain([&config.flags.settings]);
    let flags =
        Vec::from_iter(layers.flat_map(|layer| layer.compile_flags.iter().flatten()).cloned());
    let drivers = named_paths(&flags, Path::new("")).into_iter().filter(|path| path.is_file());
    let of_cases = set.cases.listed().iter().filter_map(|case| case.extra.files.clone());
    let files = Vec::from_iter(drivers.chain(of_cases).chain(set.teachers_files.clone()));
    Ok(Explainer::new(TeachersCode::read(&files), config.cache.root()?, &opener.output))
}

/// The row of a student who is not in `class` keeps what it has.
fn add_remarks(rows: &mut [Row], class: &Class, set: &ProblemSet) {
    let mut remarks = HashMap::new();
    for student in &class.students {
        for (problem, own) in set.problems.iter().zip(&student.remarks) {
            let own = (*own != Remarks::default()).then(|| Arc::new(own.clone()));
            remarks.insert((&*student.name, builtin::spell(&problem.name)), own);
        }
    }
    for row in rows {
        row.remarks = remarks.get(&(&*row.solver, &*row.problem)).unwrap_or(&row.remarks).clone();
    }
}

fn never_graded(class: &Class, rows: &[Row]) -> Option<String> {
    let graded: HashSet<_> = rows.iter().map(|row| &row.solver).collect();
    let others =
        class.students.iter().map(|student| &student.name).filter(|name| !graded.contains(name));
    let names = Vec::from_iter(others.map(String::as_str)).join(", ");
    (!names.is_empty()).then(|| format!("never graded, and so not in the sheet: {names}"))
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

/// A warning for each problem whose scores would be misread as marks.
fn where_lower_is_better(set: &ProblemSet) -> Vec<String> {
    let is_minimized = |case: &Case<'_>| {
        let worth = case.extra.worth.unwrap_or(set.problems[case.problem].worth);
        worth.objective() == Some(Objective::Minimize)
    };
    let problems =
        BTreeSet::from_iter(set.cases.iter().filter(is_minimized).map(|case| case.problem));
    let names = problems.into_iter().map(|position| builtin::spell(&set.problems[position].name));
    names
        .map(|name| format!("lower is better in {name}, and the sheet has its scores as they are"))
        .collect()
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
