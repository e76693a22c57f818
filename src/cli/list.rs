//! `caserun list`.

use super::args::CaseArgs;
use super::draw::{grid, listing};
use super::exit::Exit;
use super::list_package;
use super::terminal::Terminal;
use crate::builtin;
use crate::config::{Config, Options};
use crate::engine::{Place, Plan, has_programs};
use crate::error::Result;
use crate::fs::Blob;
use crate::model::{Command, ProblemName, Script};
use crate::open::{Neighbours, Opener, unused_settings};
use crate::text::{natural, show, sort};
use crate::workflow::run;

/// Columns line up within this many lines, so that a huge plan need not be held as text.
const LINES_AT_ONCE: usize = 10_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let config = Config::load(Options { command: Command::List, ..args.cases.options()? })?;
    let plan = run::plan(&Opener::new(&config)?)?;
    terminal.warn(&unused_settings(&config, &[&plan.set]));
    terminal.warn(&plan.set.warnings);
    let package = plan.set.only_package();
    match package {
        Some(package) => terminal.lines(list_package::lines(package, &plan)),
        None => print_cases(&plan, terminal),
    }

    terminal.lines(commands(&plan));

    let ignored = plan.set.ignored.iter();
    let ignored = ignored.map(|(file, reason)| [show::path(file).into_owned(), reason.to_string()]);
    let left_out = plan.cases_in(&[Place::OutsideFilter, Place::OtherShard]).map(|case| {
        let file = case.input.path().unwrap_or(case.path.to_owned());
        [show::path(&file).into_owned(), "outside --filter or --shard".to_owned()]
    });
    let mut others: Vec<_> = ignored.chain(left_out).collect();
    sort::by(&mut others, |a, b| natural::compare(&a[0], &b[0]));
    if !others.is_empty() {
        let mut grid = grid(&["ignored", "why"]);
        others.iter().for_each(|line| grid.push(line));
        terminal.lines([String::new()].into_iter().chain(listing(grid)));
    }

    let cases = show::counted(plan.count(Place::Selected), "case");
    terminal.line(match package {
        Some(package) => format!("\n{cases}, {}", show::counted(package.jury.len(), "solution")),
        None => {
            let paired =
                show::grouped(plan.selected().filter(|case| case.answer.is_some()).count());
            let ignored = show::grouped(others.len());
            format!("\n{cases}, {paired} with an expected file; {ignored} ignored")
        }
    });
    Ok(Exit::Success)
}

fn print_cases(plan: &Plan, terminal: &mut Terminal) {
    let mut cases = (0..plan.set.cases.count())
        .filter(|&index| plan.place(index) == Place::Selected)
        .peekable();
    let mut title_lines_to_skip = 0;
    while cases.peek().is_some() {
        let mut grid = grid(&["case", "problem", "expected"]);
        cases.by_ref().take(LINES_AT_ONCE).for_each(|index| grid.push(describe(index, plan)));
        terminal.lines(listing(grid).iter().skip(title_lines_to_skip));
        title_lines_to_skip = 1;
    }
}

/// Every shell line and argument of the cases. None is cut, since they are there to be read before they run.
fn commands(plan: &Plan) -> Vec<String> {
    let mut lines = Vec::new();
    for case in plan.selected().filter(|case| case.extra.terms.is_some()) {
        let script = case.extra.script().into_iter().flat_map(Script::lines).cloned();
        let arguments = &case.extra.arguments;
        let call = (!arguments.is_empty())
            .then(|| format!("{} {}", Script::SOLUTION, shell_words::join(arguments)));
        let obstacle = case.extra.terms.as_ref().and_then(|terms| terms.obstacle.as_ref());
        let all = Vec::from_iter(
            script.chain(call).chain(obstacle.map(|why| format!("(it cannot be run: {why})"))),
        );
        lines.extend(all.first().map(|_| format!("{}:", case.name)));
        lines.extend(
            all.iter()
                .flat_map(|text| text.lines())
                .map(|line| format!("    {}", show::text(line))),
        );
    }
    lines.splice(..0, lines.first().map(|_| String::new()));
    lines
}

fn describe(index: usize, plan: &Plan) -> [String; 3] {
    let case = &plan.case(index);
    let problem = plan.problem(case);
    let name = match (case.input.stored(), &problem.name) {
        (Some(Blob::Listed { fault: Some(fault), .. }), _) => format!("({fault})"),
        (_, ProblemName::Unmatched) => "(no rule matches)".to_owned(),
        (_, ProblemName::Auto) if case.extra.terms.is_some() => {
            builtin::spell(&ProblemName::Custom).to_owned()
        }
        (_, ProblemName::Auto)
            if let Some(id) = Neighbours::among(&plan.set, index).recognise() =>
        {
            builtin::get(id).name().to_owned()
        }
        (_, name) => builtin::spell(name).to_owned(),
    };
    let terms = case.extra.terms.as_deref();
    let expected = match case.answer.and_then(Blob::path) {
        Some(file) => show::path(&file).into_owned(),
        None if case.answer.is_some() => "(stated with the case)".to_owned(),
        None if let Some(results) = terms.and_then(|terms| terms.results.as_ref()) => {
            format!("(the tests in {} pass)", show::path(results))
        }
        None if terms.is_some_and(|terms| terms.needs_no_answer) && problem.reference.is_none() => {
            "(any output)".to_owned()
        }
        None if problem.reference.is_some() => "(the reference's answer)".to_owned(),
        None if problem.builtin().is_some() && has_programs(&plan.set.solvers[case.problem]) => {
            "(the built-in's answer)".to_owned()
        }
        None => "(none)".to_owned(),
    };
    [case.name.to_owned(), name, expected]
}
