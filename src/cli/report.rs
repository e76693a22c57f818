//! `caserun report`.

use std::path::PathBuf;

use super::Exit;
use super::args::{ConfigArgs, ReportingArgs, Verbosity};
use super::results::{Results, report_notes};
use super::terminal::Terminal;
use crate::config::{self, ReportTarget};
use crate::error::{Error, Result};
use crate::report::{self, ReportFiles, Summary};

#[derive(clap::Args)]
pub struct Args {
    /// Reports of one run, or of its shards
    #[arg(required = true, value_name = "CSV")]
    sources: Vec<PathBuf>,

    #[command(flatten)]
    config: ConfigArgs,

    #[command(flatten)]
    reporting: ReportingArgs,

    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let configured = config::load_report_options(&args.config.choice())?;
    let require_expected = args.reporting.require_expected || configured.require_expected;
    let targets =
        args.reporting.reports.iter().map(|path| ReportTarget::named(path).map_err(Error::new));
    let targets = targets.collect::<Result<Vec<_>>>()?;
    let rows = report::read_and_merge(&args.sources)?;
    let mut files = ReportFiles::create(&targets, args.reporting.csv_bom || configured.csv_bom)?;

    let mut summary = Summary::new(require_expected, true);
    let mut results = Results::new(args.verbosity, require_expected);
    for row in rows {
        summary.add(&row);
        results.remember(&row);
        terminal.lines(results.lines_for(&row, &[]));
        files.push(row)?;
    }
    files.finish(&summary)?;
    results.conclude(&summary, &report_notes(&targets), terminal);
    Ok(Exit::success_if(summary.passed()))
}
