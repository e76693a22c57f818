//! `caserun grade`.

use std::path::PathBuf;

use console::style;

use super::Exit;
use super::args::{JudgingArgs, PartArgs, ReportingArgs, TestArgs, Verbosity};
use super::live::Live;
use super::results::{paint, report_notes, table_lines};
use super::signals::Signals;
use super::terminal::Terminal;
use crate::config::{self, Options, Purpose, Reuse};
use crate::error::Result;
use crate::exec::{Gap, confinement_gap};
use crate::model::{Method, Standing};
use crate::open::class::Class;
use crate::report::sheet::{Sheet, SheetFile};
use crate::text::{Grid, show};
use crate::workflow::grade::{self, Graded, Request};
use crate::workflow::keep_outputs_out_of_package;

#[derive(clap::Args)]
pub struct Args {
    /// A folder with a folder of cases, or a package, for each problem; or one problem's
    tests: PathBuf,

    /// A folder or zip with an entry for each student, or a pattern with {student}, {problem}, {id} and *
    #[arg(long, value_name = "PATH")]
    submissions: PathBuf,

    /// The sheet of marks: .csv or .xlsx [default: marks.csv in the output folder]
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,

    /// The folder for each student's feedback [default: feedback in the output folder]
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,

    /// Cases of which the feedback tells only the verdict; repeatable
    #[arg(long, value_name = "GLOB")]
    hide: Vec<String>,

    /// Grade this student afresh, and keep the others' marks; repeatable
    #[arg(long, value_name = "STUDENT", conflicts_with_all = ["shard", "filters"])]
    only: Vec<String>,

    #[command(flatten)]
    reading: TestArgs,

    #[command(flatten)]
    part: PartArgs,

    #[command(flatten)]
    judging: JudgingArgs,

    #[command(flatten)]
    reporting: ReportingArgs,

    /// Print only what could not be judged
    #[arg(short, long)]
    quiet: bool,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let options = Options {
        purpose: Purpose::Grade,
        paths: vec![args.tests],
        reuse: Reuse::Verdicts,
        ..args.part.options()
    };
    let options = args.reporting.add_to(args.judging.add_to(args.reading.add_to(options)));
    // In a class, the name of a problem needs no table.
    let mut settings = config::load(&Options { problem: None, ..options.clone() })?;
    let tests = settings.inputs.path.clone();
    keep_outputs_out_of_package(&mut settings, &tests);
    match confinement_gap() {
        Some(Gap::Everything) if !options.task.no_confine => terminal.warn(&[
            "this system cannot confine programs, so the students' can read and change whatever you can".to_owned(),
        ]),
        _ => settings.problems.confine_by_default(),
    }
    let output = &settings.outputs.folder;
    let request = Request {
        sheet: SheetFile::named(&args.sheet.unwrap_or(output.join("marks.csv")))?,
        feedback: args.feedback.unwrap_or(output.join("feedback")),
        hidden: args.hide,
        keeps_others: !args.only.is_empty(),
    };

    let mut class = Class::find(&settings, &args.submissions, options.problem.as_deref())?;
    if request.keeps_others {
        grade::keep_only(&mut class, &args.only)?;
    }
    if !args.quiet {
        let found = [
            show::counted(class.students.len(), "student"),
            show::counted(class.problems.len(), "problem"),
        ];
        terminal.line(format_args!("Found {}.\n", found.join(" and ")));
        terminal.lines(roster(&class).lines().chain([String::new()]));
    }
    terminal.warn(&strays(&class));
    let names: Vec<_> = class.problems.iter().map(|problem| problem.name.as_str()).collect();
    terminal.warn(&settings.problems.tables_for_none_of(&names));

    let signals = Signals::catch(terminal)?;
    let mut live = Live::new(terminal, Verbosity { quiet: args.quiet, verbose: false }, output);
    let graded = grade::grade(&class, &request, &settings, signals.host(), &mut live)?;
    live.finish();
    terminal.warn(&graded.warnings);
    let problems = unjudged(&graded);
    let Graded { summary, work, .. } = &graded;
    let sheet = Sheet::of(summary);
    let is_unknown = summary.is_complete() && sheet.lines.iter().any(|line| line.total().is_none());
    let passed = problems.is_empty() && !is_unknown && summary.unreached() == 0;
    if summary.is_complete() && !args.quiet {
        terminal.lines(table_lines(&sheet.table()).into_iter().chain([String::new()]));
    }
    terminal.lines(&problems);
    if !(args.quiet && passed) {
        let headline = match passed {
            true if summary.is_complete() => paint("Graded.", Standing::Passed),
            _ if problems.is_empty() && !is_unknown => paint("Partly graded.", Standing::Unchecked),
            _ => paint("Some marks are not known.", Standing::Failed),
        };
        terminal.line(format_args!("{headline} {}", summary.counts()));
        if work.rows_carried + work.rows_rechecked > 0 {
            terminal.line(format_args!(
                "{} carried over, since nothing that decides them has changed.",
                show::counted(work.rows_carried, "result")
            ));
        }
        let written = [
            format!("Sheet: {}", show::path(&request.sheet.path)),
            format!("Feedback: {}", show::path(&request.feedback)),
        ];
        let missing =
            "No sheet and no feedback were written, since not every case was run.".to_owned();
        terminal.lines(if summary.is_complete() { written.to_vec() } else { vec![missing] });
        terminal.lines(report_notes(&settings.outputs.reports()));
    }
    Ok(signals.interruption().unwrap_or(Exit::success_if(passed)))
}

/// Who has handed in what.
fn roster(class: &Class) -> Grid {
    let mut table = Grid::default();
    let problems = class.problems.iter().map(|problem| problem.name.as_str());
    table.push(["student"].into_iter().chain(problems).map(|title| style(title).bold()));
    for student in &class.students {
        let files = student
            .solutions
            .iter()
            .map(|(method, files)| if *method == Method::Missing { "-" } else { files });
        table.push([student.name.as_str()].into_iter().chain(files));
    }
    table
}

fn strays(class: &Class) -> Vec<String> {
    let own = class.students.iter().flat_map(|student| {
        student.strays.iter().map(|stray| format!("{}: {stray}", student.name))
    });
    class.strays.iter().map(ToString::to_string).chain(own).collect()
}

/// The first row of each student and problem that says nothing about the student.
fn unjudged(graded: &Graded) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let rows = graded
        .rows
        .iter()
        .filter(|row| !row.verdict.is_about_the_solver() && row.standing() != Standing::Skipped);
    let firsts = rows.filter(|row| {
        seen.insert(if row.is_about_the_build() {
            (&row.problem, &row.solver)
        } else {
            (&row.case, &row.message)
        })
    });
    let line = |row: &crate::report::Row| {
        let subject = if row.is_about_the_build() {
            format!("{} [{}]", row.problem, row.solver)
        } else {
            row.label()
        };
        let message = if row.message.is_empty() { "it has no expected file" } else { &row.message };
        format!("{} {subject}: {message}", paint(format!("{:<7}", row.verdict), Standing::Failed))
    };
    firsts.map(line).collect()
}
