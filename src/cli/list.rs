//! `caserun list`.

use console::style;

use super::Exit;
use super::args::CaseArgs;
use super::terminal::Terminal;
use crate::config::{self, Settings};
use crate::error::Result;
use crate::source::folder::{self as plan, Case, Plan};
use crate::text::{Table, natural, show};

/// Columns line up within this many lines, so that a huge plan need not be held as text.
const LINES_AT_ONCE: usize = 10_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let settings = config::load(&args.cases.options())?;
    terminal.warn(&settings.warnings);
    let plan = Plan::build(&settings)?;
    for (index, cases) in plan.cases.chunks(LINES_AT_ONCE).enumerate() {
        let mut table = Table::default();
        table.push(["case", "problem", "expected"].map(|title| style(title).bold()));
        cases.iter().for_each(|case| table.push(describe(case, &plan, &settings)));
        terminal.lines(table.lines().skip(usize::from(index > 0)));
    }

    let ignored = plan.ignored().map(|(file, reason)| (file, reason.to_string()));
    let left_out = plan
        .left_out
        .iter()
        .map(|case| (plan.input(case), "outside --filter or --shard".to_owned()));
    let mut others: Vec<_> = ignored
        .chain(left_out)
        .map(|(file, why)| [show::path(&file.path()).into_owned(), why])
        .collect();
    others.sort_by(|a, b| natural::compare(&a[0], &b[0]));
    let mut table = Table::default();
    table.push(["ignored", "why"].map(|title| style(title).bold()));
    others.iter().for_each(|line| table.push(line));
    if !others.is_empty() {
        terminal.lines([String::new()].into_iter().chain(table.lines()));
    }

    let [paired, others] = [plan.paired_count(), others.len()].map(show::grouped);
    let cases = show::counted(plan.cases.len(), "case");
    terminal.line(format_args!("\n{cases}, {paired} with an expected file; {others} ignored"));
    Ok(Exit::Success)
}

fn describe(case: &Case, plan: &Plan, settings: &Settings) -> [String; 3] {
    let input = plan.input(case);
    let problem = settings.problem(case.problem);
    let problem_name = match input.fault() {
        Some(fault) => format!("({fault})"),
        None if !case.matches_a_rule => "(no rule matches)".to_owned(),
        None if problem.is_auto() => plan::recognise(input).map_or("auto", |b| b.name()).to_owned(),
        None => problem.name.clone(),
    };
    let expected = match plan.expected(case) {
        Some(file) => show::path(&file.path()).into_owned(),
        None if problem.builtin.is_some() && problem.runs_commands() => {
            "(the built-in's answer)".to_owned()
        }
        None => "(none)".to_owned(),
    };
    [input.name().to_owned(), problem_name, expected]
}
