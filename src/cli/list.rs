//! `caserun list`.

use console::style;

use super::args::CaseArgs;
use super::terminal::Terminal;
use super::{Exit, list_package};
use crate::error::Result;
use crate::fs::{self, Blob};
use crate::model::{Case, ProblemName, Task};
use crate::open::folder::recognise;
use crate::open::package::{self, Package};
use crate::open::zip;
use crate::text::{Grid, natural, show};
use crate::workflow::Plan;
use crate::{builtin, config};

/// Columns line up within this many lines, so that a huge plan need not be held as text.
const LINES_AT_ONCE: usize = 10_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let settings = config::load(&args.cases.options()?)?;
    terminal.warn(&settings.warnings);
    let inputs = zip::unpacked(&settings.inputs, &settings.cache)?;
    let root = package::root_around(&inputs)
        .filter(|root| settings.parts.is_empty() && fs::resolve(root) == fs::resolve(&inputs.path));
    if let Some(root) = root {
        let package = Package::read(
            &root,
            &settings.problems.wishes_for(&package::name_of(&root)),
            settings.build_context(),
        )?;
        terminal.lines(list_package::lines(&package));
        return Ok(Exit::Success);
    }
    let plan = Plan::without_running(&settings)?;
    terminal.warn(plan.source.warnings());

    let mut cases = plan.selected().peekable();
    let mut title_lines_to_skip = 0;
    while cases.peek().is_some() {
        let mut table = Grid::default();
        table.push(["case", "problem", "expected"].map(|title| style(title).bold()));
        cases
            .by_ref()
            .take(LINES_AT_ONCE)
            .for_each(|case| table.push(describe(&case, plan.task(&case))));
        terminal.lines(table.lines().skip(title_lines_to_skip));
        title_lines_to_skip = 1;
    }

    let ignored =
        plan.source.ignored().into_iter().map(|(file, reason)| (file, reason.to_string()));
    let left_out =
        plan.left_out().map(|case| (case.input, "outside --filter or --shard".to_owned()));
    let mut others: Vec<_> =
        ignored.chain(left_out).map(|(file, why)| [path_of(file), why]).collect();
    others.sort_by(|a, b| natural::compare(&a[0], &b[0]));
    let mut table = Grid::default();
    table.push(["ignored", "why"].map(|title| style(title).bold()));
    others.iter().for_each(|line| table.push(line));
    if !others.is_empty() {
        terminal.lines([String::new()].into_iter().chain(table.lines()));
    }

    let cases = show::counted(plan.selected().count(), "case");
    let paired = show::grouped(plan.selected().filter(|case| case.answer.is_some()).count());
    let others = show::grouped(others.len());
    terminal.line(format_args!("\n{cases}, {paired} with an expected file; {others} ignored"));
    Ok(Exit::Success)
}

fn path_of(file: Blob<'_>) -> String {
    show::path(&file.path().unwrap_or_default()).into_owned()
}

fn describe(case: &Case<'_>, task: &Task) -> [String; 3] {
    let problem = match (case.input, &task.problem) {
        (Blob::Listed { fault: Some(fault), .. }, _) => format!("({fault})"),
        (_, ProblemName::Unmatched) => "(no rule matches)".to_owned(),
        (input, ProblemName::Auto) if let Some(id) = recognise(input) => {
            builtin::get(id).name().to_owned()
        }
        (_, problem) => builtin::spell(problem).to_owned(),
    };
    let expected = match case.answer {
        Some(file) => path_of(file),
        None if task.reference.is_some() => "(the reference's answer)".to_owned(),
        None if task.builtin().is_some() && task.has_solver_programs() => {
            "(the built-in's answer)".to_owned()
        }
        None => "(none)".to_owned(),
    };
    [case.name.to_owned(), problem, expected]
}
