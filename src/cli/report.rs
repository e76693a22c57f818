//! `caserun report`.

use std::path::PathBuf;

use super::args::{ConfigArgs, ReportingArgs, Verbosity};
use super::exit::Exit;
use super::results::Results;
use super::terminal::Terminal;
use crate::config::{self, ReportTarget};
use crate::engine::guard;
use crate::error::{Error, Result};
use crate::model::Command;
use crate::report::sheet::SheetFile;
use crate::report::{self, Event, Merged, Reporter, Summary, Tallies};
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
    let (requires_expected, csv_bom) = config::report_keys(&args.config.choice())?;
    let targets = ReportTarget::all_named(&args.reporting.reports)?;
    let sheet = args.sheet.as_deref().map(SheetFile::named).transpose()?;
    let others = args.sources.iter().chain(&args.reporting.reports);
    sheet.iter().try_for_each(|sheet| guard::ensure_sheet_is_apart(&sheet.path, others.clone()))?;
    let mut merged = report::read_and_merge(&args.sources)?;
    // A report of the first format does not say what its run required, so the config must.
    let is_first_format = merged.rows.iter().all(|row| row.scope.is_none());
    if args.reporting.require_expected || (requires_expected && is_first_format) {
        merged.require_expected();
    }
    let names: Vec<_> = args.sources.iter().map(|path| show::path(path)).collect();
    let no_rows =
        merged.rows.is_empty().then(|| format!("there are no rows in {}", names.join(", ")));
    let gap = no_rows.or(merged.gap.clone());
    if let Some(gap) = &gap
        && !args.partial
    {
        return Err(Error::new(gap).with_help("--partial takes the rows as they are"));
    }

    let mut summary = summarise(&merged);
    let is_partial = summary.tallies.tallies.iter().any(|tally| !tally.had_every_case);
    if is_partial && merged.rows[0].command() != Some(Command::Stress) {
        summary.notes.push("Only some of the cases were picked for this run.".to_owned());
    }
    let mut results = Results::new(summary.command, args.verbosity);
    let listener = &mut |event: Event<'_>| match event {
        Event::Warning(text) => terminal.warn(&[text.to_owned()]),
        Event::Reported(row) => {
            results.remember(row);
            terminal.prose(&results.lines_for(row, &Vec::new));
        }
        _ => {}
    };
    let mut reporter = Reporter::new(targets, args.reporting.csv_bom || csv_bom, listener)?;
    reporter.open_reports()?;
    reporter.tell(Event::Started(summary.command, Some(summary.tallies.cases)))?;
    reporter.warn(gap.as_slice())?;
    for row in &merged.rows {
        reporter.tell(Event::Replayed(row)).and_then(|()| reporter.tell(Event::Reported(row)))?;
    }
    if let Some(sheet) = sheet {
        reporter.warn(sheet.write(&summary.tallies, None)?.as_slice())?;
        summary.note_written("Sheet", &sheet.path);
    }
    let summary = reporter.finish(summary)?;
    results.conclude(Vec::new(), &summary, terminal)
}

/// The summary that the command which wrote the rows gave, as far as the rows can tell.
fn summarise(merged: &Merged) -> Summary {
    let (rows, extent) = (&merged.rows, merged.extent());
    let are_all_of = |command: &Command| rows.iter().all(|row| row.command() == Some(*command));
    match rows.first().and_then(|row| row.command()).filter(are_all_of) {
        Some(Command::Verify) => report::summarise_claims(rows, extent),
        Some(Command::Grade) => report::summarise_grades(rows, extent),
        _ => Summary::of_run(Tallies::of(rows, extent)),
    }
}
