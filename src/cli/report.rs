//! `caserun report`.

use std::path::PathBuf;

use super::Exit;
use super::args::{ConfigArgs, ReportingArgs, Verbosity};
use super::results::{Results, report_notes};
use super::terminal::Terminal;
use crate::config::{self, ReportTarget};
use crate::error::{Error, Result};
use crate::report::sheet::SheetFile;
use crate::report::{self, Merged, ReportFiles, Tallies};
use crate::text::show;

#[derive(clap::Args)]
pub struct Args {
    /// Reports of one run, or of its shards
    #[arg(required = true, value_name = "CSV")]
    sources: Vec<PathBuf>,

    /// Go on even if a shard is missing or is from another run
    #[arg(long)]
    partial: bool,

    /// A sheet of each solver's marks to write, as `grade` does: .csv or .xlsx
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,

    #[command(flatten)]
    config: ConfigArgs,

    #[command(flatten)]
    reporting: ReportingArgs,

    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let configured = config::load_report_options(&args.config.choice())?;
    let targets =
        args.reporting.reports.iter().map(|path| ReportTarget::named(path).map_err(Error::new));
    let targets = targets.collect::<Result<Vec<_>>>()?;
    let sheet = args.sheet.as_deref().map(SheetFile::named).transpose()?;
    let mut merged = report::read_and_merge(&args.sources)?;
    // A report of the first format does not say what its run required, so the config must.
    let is_first_format = merged.rows.iter().all(|row| row.scope.is_none());
    if args.reporting.require_expected || (configured.require_expected && is_first_format) {
        merged.require_expected();
    }
    match gap(&merged, &args.sources) {
        Some(gap) if args.partial => terminal.warn(&[gap]),
        Some(gap) => {
            return Err(
                Error::new(gap).with_help("--partial takes the rows as they are".to_owned())
            );
        }
        None => {}
    }

    let mut files = ReportFiles::create(&targets, args.reporting.csv_bom || configured.csv_bom)?;
    let summary = Tallies::of(&merged.rows, merged.extent());
    let mut results = Results::new(args.verbosity);
    for row in merged.rows {
        results.remember(&row);
        terminal.lines(results.lines_for(&row, None));
        files.push(row)?;
    }
    files.finish(&summary)?;
    let mut notes = report_notes(&targets);
    if let Some(sheet) = sheet {
        sheet.write(&summary)?;
        notes.push(format!("Sheet: {}", show::path(&sheet.path)));
    }
    results.conclude(Vec::new(), &summary, &notes, terminal);
    Ok(Exit::success_if(summary.passed()))
}

fn gap(merged: &Merged, sources: &[PathBuf]) -> Option<String> {
    let names = || sources.iter().map(|path| show::path(path)).collect::<Vec<_>>().join(", ");
    merged
        .rows
        .is_empty()
        .then(|| format!("there are no rows in {}", names()))
        .or(merged.gap.clone())
}
