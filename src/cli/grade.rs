//! `caserun grade`.

use std::path::PathBuf;

use super::args::{JudgingArgs, PartArgs, ReportingArgs, TestArgs, Verbosity};
use super::exit::Exit;
use super::terminal::Terminal;
use super::{draw, live};
use crate::config::{Config, Options, Reuse};
use crate::error::Result;
use crate::exec::{Gap, confinement_gap};
use crate::fs;
use crate::model::{Command, Isolation, Method};
use crate::open::roster::Roster;
use crate::open::{Class, Opener};
use crate::report::sheet::SheetFile;
use crate::text::show;
use crate::workflow::grade::{Gradebook, Request, grade};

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

    /// The folder for each student's feedback, or a .zip for the course site [default: feedback in the output folder]
    #[arg(long, value_name = "PATH")]
    feedback: Option<PathBuf>,

    /// Who is in the class: Moodle's grading worksheet, Canvas's gradebook, or a CSV of names and ids
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,

    /// Write a copy of the roster with the marks filled in, ready to upload
    #[arg(long, value_name = "FILE", requires = "roster")]
    gradebook: Option<PathBuf>,

    /// The assignment in Canvas's gradebook that gets the total
    #[arg(long, value_name = "TITLE", requires = "gradebook", hide_short_help = true)]
    assignment: Option<String>,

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
    let can_confine = !matches!(confinement_gap(), Some(Gap::Everything));
    let command = Command::Grade;
    let paths = vec![args.tests];
    let reuse = Reuse::Verdicts;
    let default_isolation = if can_confine { Isolation::Confined } else { Isolation::None };
    let options = Options { command, paths, reuse, default_isolation, ..args.part.options() };
    let config =
        Config::load(args.reporting.add_to(args.judging.add_to(args.reading.add_to(options))))?;
    let opener = Opener::new(&config)?;
    let sheet =
        SheetFile::named(&args.sheet.unwrap_or(opener.output.join(SheetFile::DEFAULT_NAME)))?;
    args.roster.iter().for_each(|file| opener.read_from.add(file));
    let roster = args.roster.map(|file| Roster::read(&file, config.encoding)).transpose()?;
    let (class, set) = opener.open_class(&args.submissions, roster.as_ref())?;
    let problems = Vec::from_iter(class.problems.iter().map(|problem| problem.name.as_str()));
    let gradebook = args.gradebook.zip(roster.as_ref()).map(|(path, roster)| {
        roster.columns(&problems, args.assignment.as_deref()).map(|columns| Gradebook {
            path,
            roster,
            columns,
        })
    });
    let mut folder = args.feedback;
    let feedback_zip = folder.take_if(|path| fs::has_extension(path, "zip ZIP") && !path.is_dir());
    let request = Request {
        sheet,
        feedback: folder.unwrap_or(opener.output.join("feedback")),
        feedback_zip,
        gradebook: gradebook.transpose()?,
        hidden: args.hide,
        others: (!args.only.is_empty()).then(|| class.others_than(&args.only)).transpose()?,
    };
    if !args.quiet {
        terminal.lines(hand_ins(&class));
    }
    let verbosity = Verbosity { quiet: args.quiet, verbose: false };
    live::show(&opener, verbosity, terminal, &|frontend| {
        grade(&opener, &class, set.clone(), &request, frontend)
    })
}

/// Who has handed in what.
fn hand_ins(class: &Class) -> Vec<String> {
    let problems = class.problems.iter().map(|problem| problem.name.as_str());
    let mut grid = draw::grid(&Vec::from_iter(["student"].into_iter().chain(problems)));
    for student in &class.students {
        let files = student.solutions.iter().map(|candidates| match &candidates[0].method {
            Method::Missing => "-".to_owned(),
            Method::Unknown(_) => "?".to_owned(),
            _ => {
                let mut files = Vec::from_iter(
                    candidates.iter().map(|one| one.file.as_str()).filter(|file| !file.is_empty()),
                );
                files.dedup();
                files.join(", ")
            }
        });
        grid.push([student.name.clone()].into_iter().chain(files));
    }
    let students = show::counted(class.students.len(), "student");
    let problems = show::counted(class.problems.len(), "problem");
    let title = format!("Found {students} and {problems}.\n");
    [title].into_iter().chain(draw::listing(grid)).chain([String::new()]).collect()
}
