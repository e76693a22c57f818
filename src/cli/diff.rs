//! `caserun diff`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::draw::{listing_width, paint};
use super::exit::Exit;
use super::terminal::Terminal;
use crate::config::values;
use crate::error::{Result, bail};
use crate::model::{Mark, Standing};
use crate::report::diff::{self, Change, Comparison, Kind, Noise, percent_change, score_of};
use crate::report::tables::mark;
use crate::report::{Merged, Row, read_and_merge};
use crate::text::{Grid, show};

/// Of each kind, unless `-v` is given.
const CHANGES_SHOWN: usize = 20;
const INDENT: &str = "  ";

#[derive(clap::Args)]
pub struct Args {
    /// The earlier report
    #[arg(value_name = "OLD.csv")]
    old: PathBuf,

    /// The later report
    #[arg(value_name = "NEW.csv")]
    new: PathBuf,

    /// A case is slower if its time grew by more than this factor, and by the floor
    #[arg(long, value_name = "RATIO", default_value = "1.5", value_parser = ratio)]
    slower_ratio: f64,

    /// The least growth in time that is not noise
    #[arg(long, value_name = "TIME", default_value = "10ms", value_parser = values::duration)]
    slower_floor: Duration,

    /// Count a case that has nothing to compare against as failing
    #[arg(long)]
    require_expected: bool,

    /// List every change
    #[arg(short, long)]
    verbose: bool,
}

fn ratio(text: &str) -> std::result::Result<f64, &'static str> {
    let ratio = text.parse().ok().filter(|&ratio| ratio >= 1.0);
    ratio.ok_or("write a number of at least 1, such as 1.5")
}

pub fn execute(args: &Args, terminal: &mut Terminal) -> Result<Exit> {
    let old = read(&args.old, args, terminal)?;
    let new = read(&args.new, args, terminal)?;
    let noise = Noise { ratio: args.slower_ratio, floor: args.slower_floor };
    let Comparison { changes, scores } = diff::compare(&old.rows, &new.rows, &noise);

    let mut tally = Vec::new();
    let mut print = |title: &str, standing, count: usize, lines: Vec<String>| {
        terminal.line(paint(format!("{title} ({})", show::grouped(count)), standing));
        terminal.lines(lines.iter().map(|line| format!("{INDENT}{line}")).chain([String::new()]));
    };
    for of_one_kind in changes.chunk_by(|a, b| a.kind == b.kind) {
        let ((title, standing), count) = (title(of_one_kind[0].kind), of_one_kind.len());
        tally.push(format!("{} {}", show::grouped(count), title.to_lowercase()));
        let shown = if args.verbose { count } else { count.min(CHANGES_SHOWN) };
        let mut table = Grid::default();
        of_one_kind[..shown].iter().for_each(|change| table.push(describe(change)));
        if shown < count {
            table.push([format!("… {} more (-v shows all)", show::grouped(count - shown))]);
        }
        print(title, standing, count, table.lines_within(listing_width() - INDENT.len()));
    }
    let totals = diff::changed_totals(&old, &new);
    if !totals.is_empty() {
        tally.push(show::counted(totals.len(), "changed total"));
        let line = |(name, then, now): (String, Mark, Mark)| {
            let percent = percent_change(then.score, now.score).unwrap_or_default();
            format!("{name}  {} → {}  {percent}", mark(then), mark(now)).trim_end().to_owned()
        };
        let lines: Vec<_> = totals.into_iter().map(line).collect();
        print("Changed total", Standing::Unchecked, lines.len(), lines);
    }
    let unmet = diff::newly_unmet(&old, &new);
    if !unmet.is_empty() {
        tally.push(format!("{} newly unmet", unmet.len()));
        print("Newly unmet", Standing::Failed, unmet.len(), unmet.clone());
    }

    if let Some([better, worse, same]) = scores.map(|counts| counts.map(show::grouped)) {
        terminal.line(format_args!("Scores: {better} better, {worse} worse, {same} the same."));
    }
    let tally = if tally.is_empty() { "no changes".to_owned() } else { tally.join(", ") };
    let (new_size, old_size) =
        (show::counted(new.rows.len(), "row"), show::grouped(old.rows.len()));
    terminal.prose(&[format!("Compared {new_size} with {old_size}: {tally}.")]);
    let has_new_failure = changes.iter().any(|change| change.kind == Kind::NewlyFailing);
    Ok(Exit::success_if(unmet.is_empty() && !has_new_failure))
}

fn read(path: &Path, args: &Args, terminal: &mut Terminal) -> Result<Merged> {
    let mut report = read_and_merge(&[path])?;
    if args.require_expected {
        report.require_expected();
    }
    if report.rows.is_empty() {
        bail!("there are no rows in {}", show::path(path));
    }
    if let Some(gap) = &report.gap {
        terminal.warn(&[format!("{}: {gap}", show::path(path))]);
    }
    Ok(report)
}

/// The heading, and the standing whose colour it takes.
fn title(kind: Kind) -> (&'static str, Standing) {
    match kind {
        Kind::NewlyFailing => ("Newly failing", Standing::Failed),
        Kind::Fixed => ("Fixed", Standing::Passed),
        Kind::ChangedVerdict => ("Changed verdict", Standing::Unchecked),
        Kind::ChangedScore => ("Changed score", Standing::Unchecked),
        Kind::ChangedAnswer => ("Changed answer", Standing::Unchecked),
        Kind::Slower => ("Slower", Standing::Unchecked),
        Kind::Added => ("Added", Standing::Expected),
        Kind::Removed => ("Removed", Standing::Expected),
        Kind::NotRun => ("Not run", Standing::Expected),
    }
}

fn describe(&Change { kind, old, new }: &Change<'_>) -> [String; 3] {
    let aspect = |row: &Row| match kind {
        Kind::Slower => row.time().map(show::duration).unwrap_or_default(),
        Kind::ChangedScore => {
            score_of(row).map_or(row.verdict.to_string(), |score| score.rounded().to_string())
        }
        Kind::ChangedAnswer => format!("\"{}\"", row.answer),
        _ => row.verdict.to_string(),
    };
    let aspects: Vec<_> = old.into_iter().chain(new).map(aspect).collect();
    let remark = match (kind, old, new) {
        (Kind::NewlyFailing, _, Some(new)) => new.message.clone(),
        (Kind::ChangedAnswer, Some(old), Some(new)) if old.answer == new.answer => {
            "further on".to_owned()
        }
        (Kind::ChangedScore, Some(old), Some(new)) => score_of(old)
            .zip(score_of(new))
            .and_then(|(then, now)| percent_change(then, now))
            .unwrap_or_default(),
        _ => String::new(),
    };
    [new.or(old).map(Row::label).unwrap_or_default(), aspects.join(" → "), remark]
}
