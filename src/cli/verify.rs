//! `caserun verify`.

use std::path::PathBuf;

use console::style;

use super::Exit;
use super::args::{JudgingArgs, PartArgs, ReportingArgs, Verbosity};
use super::live::Live;
use super::results::{headline, paint, report_notes, table_lines};
use super::signals::Signals;
use super::terminal::Terminal;
use crate::config::{self, Options, Purpose, Reuse};
use crate::error::{Error, Result};
use crate::model::{Standing, Verdict};
use crate::report::{Headline, tables};
use crate::text::{Grid, show};
use crate::workflow::keep_outputs_out_of_package;
use crate::workflow::verify::{self, Finding, Results, Unavailable, Verified, Weight};

#[derive(clap::Args)]
pub struct Args {
    /// A package's folder or zip, or a folder of packages [default: .]
    #[arg(value_name = "PACKAGE")]
    packages: Vec<PathBuf>,

    /// Leave out, and list, the solutions whose language is not installed
    #[arg(long)]
    skip_unavailable: bool,

    /// Run a slow solution on every case, even once its verdict and score are settled
    #[arg(long, alias = "all")]
    all_cases: bool,

    #[command(flatten)]
    part: PartArgs,

    #[command(flatten)]
    judging: JudgingArgs,

    #[command(flatten)]
    reporting: ReportingArgs,

    /// Print only the claims that are not met
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,

    /// With several packages, print each one's table too
    #[arg(short, long)]
    verbose: bool,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let options =
        Options { purpose: Purpose::Verify, reuse: Reuse::Verdicts, ..args.part.options() };
    let mut settings = config::load(&args.reporting.add_to(args.judging.add_to(options)))?;
    settings.selection.spares_settled = !args.all_cases;
    let paths = if args.packages.is_empty() { vec![".".into()] } else { args.packages };
    let packages = verify::find_packages(&paths, &settings)?;
    packages.iter().for_each(|root| keep_outputs_out_of_package(&mut settings, root));

    let signals = Signals::catch(terminal)?;
    let verbosity = Verbosity { quiet: args.quiet, verbose: args.verbose };
    let unavailable =
        if args.skip_unavailable { Unavailable::IsLeftOut } else { Unavailable::Fails };
    let mut live = Live::new(terminal, verbosity, &settings.outputs.folder);
    let mut results = verify::verify(&packages, unavailable, &settings, signals.host(), &mut live)?;
    live.finish();
    if packages.len() == 1
        && let Some((_, Err(_))) = results.first()
    {
        return results.remove(0).1.map(|_| Exit::Failure);
    }

    print(&results, verbosity, terminal);
    let verified = || results.iter().filter_map(|(_, result)| result.as_ref().ok());
    let broken = results.len() - verified().count();
    let passed = verified().all(|own| own.headline.passed()) && results.len() == packages.len();
    if broken == 0 && !(args.quiet && passed) {
        terminal.line(last_line(&verified().collect::<Vec<_>>(), results.len() == packages.len()));
        terminal.lines(report_notes(&settings.outputs.reports()));
    }
    match signals.interruption() {
        Some(exit) => Ok(exit),
        None if broken > 0 => {
            Err(Error::new(format!("{} could not be verified", show::counted(broken, "package"))))
        }
        None => Ok(Exit::success_if(passed)),
    }
}

fn print(results: &Results, verbosity: Verbosity, terminal: &mut Terminal) {
    let are_several = results.len() > 1;
    if are_several && !verbosity.quiet {
        terminal.lines(overview(results).lines().chain([String::new()]));
    }
    for (name, result) in results {
        let verified = match result {
            Ok(verified) => verified,
            Err(error) => {
                terminal.error(error);
                continue;
            }
        };
        let is_wanted = |finding: &&Finding| !verbosity.quiet || finding.weight == Weight::Failure;
        let findings: Vec<_> =
            verified.findings.iter().filter(is_wanted).flat_map(finding_lines).collect();
        let has_table = !verbosity.quiet && (!are_several || verbosity.verbose);
        if has_table || !findings.is_empty() {
            let cases = show::counted(verified.summary.cases, "case");
            terminal.line(format_args!(
                "{}: {}, {cases}, time limit {}",
                style(name).bold(),
                verified.format,
                time_limit(verified)
            ));
        }
        if has_table {
            let table = table_lines(&tables::by_claim(&verified.summary));
            terminal.lines([String::new()].into_iter().chain(table).chain([String::new()]));
        }
        terminal.lines(findings.iter().chain(findings.first().map(|_| String::new()).as_ref()));
    }
}

fn time_limit(verified: &Verified) -> String {
    format!(
        "{}{}",
        show::duration(verified.time_limit),
        if verified.is_inferred { " (inferred)" } else { "" }
    )
}

fn overview(results: &Results) -> Grid {
    let mut table = Grid::default();
    table.push(
        ["package", "result", "format", "cases", "solutions", "time limit"]
            .map(|title| style(title).bold()),
    );
    for (name, result) in results {
        match result {
            Ok(verified @ Verified { summary, headline, format, .. }) => table.push([
                name.clone(),
                paint(headline, headline.standing()).to_string(),
                format.clone(),
                show::grouped(summary.cases),
                show::grouped(summary.tallies.len()),
                time_limit(verified),
            ]),
            Err(_) => {
                table.push([name.clone(), paint("Not verified", Standing::Failed).to_string()])
            }
        }
    }
    table
}

fn finding_lines(finding: &Finding) -> Vec<String> {
    let label = match finding.weight {
        Weight::Failure => paint("Unmet:", Standing::Failed),
        Weight::Warning => paint("Warning:", Standing::Unchecked),
        Weight::NotRun => paint("Not run:", Standing::Unchecked),
    };
    let details = finding.details.iter().map(|line| format!("        {line}"));
    [format!("{label} {}", show::printable(finding.text.as_bytes()))]
        .into_iter()
        .chain(details)
        .collect()
}

fn last_line(verified: &[&Verified], has_every_package: bool) -> String {
    let summaries = || verified.iter().map(|own| &own.summary);
    let worst = verified
        .iter()
        .map(|own| own.headline)
        .chain((!has_every_package).then_some(Headline::Incomplete));
    let worst = worst.min_by_key(|headline| headline.standing()).unwrap_or(Headline::NoCases);
    let all: usize = summaries().map(|summary| summary.tallies.len()).sum();
    let met: usize = summaries()
        .map(|summary| {
            summary
                .tallies
                .iter()
                .filter(|tally| tally.failed == 0 && !summary.is_unmet(tally))
                .count()
        })
        .sum();
    let caveat = match summaries().map(|summary| summary.expected(Verdict::Skipped)).sum() {
        _ if !summaries().all(|summary| summary.is_complete()) => {
            ", as far as the cases that ran can tell".to_owned()
        }
        0 => String::new(),
        spared => format!(
            ". Slow solutions were spared {}, which --all-cases checks too",
            show::counted(spared, "case")
        ),
    };
    format!("{} {met} of {} as claimed{caveat}.", headline(worst), show::counted(all, "solution"))
}
