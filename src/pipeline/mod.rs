//! A whole run from start to finish: it joins the plan, the workers and the reports.

mod carry;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use self::carry::Carried;
use crate::config::Settings;
use crate::error::Result;
use crate::outcome::Row;
use crate::report::{ReportFiles, Summary};
use crate::run::{self, Judged, OutputFolder, Run};
use crate::source::folder::Plan;

/// Is told how a run goes, in case order and on the caller's thread.
pub trait Observer {
    /// The run is now waiting for this case, number `index` of `count`.
    fn awaiting(&mut self, _case: &str, _index: usize, _count: usize) {}
    fn judged(&mut self, _judged: &Judged) {}
    /// Every row of the report, whether judged now or carried over.
    fn reported(&mut self, _row: &Row) {}
}

pub struct Conclusion {
    pub summary: Summary,
    /// Rows that `--failed` took over from the last report.
    pub carried: usize,
    /// Rows of the last report whose case or solver is gone.
    pub dropped: usize,
}

/// `supervisor` is the caserun program. Setting `stop` ends the run early, with a full report.
pub fn conduct(
    settings: &Settings,
    plan: &mut Plan,
    supervisor: &Path,
    stop: &AtomicBool,
    observer: &mut dyn Observer,
) -> Result<Conclusion> {
    run::ensure_safe_to_start(settings, plan)?;
    let output = OutputFolder::claim(&settings.output)?;
    let mut carried =
        if settings.only_failed { Carried::take(settings, plan)? } else { Carried::default() };
    let carried_count = carried.len();
    let dropped = carried.dropped;
    let plan = &*plan;
    output.prepare(settings, plan)?;
    let mut files = ReportFiles::create(&settings.reports, settings.csv_bom)?;

    let mut summary =
        Summary::new(settings.require_expected, plan.is_complete() || carried.fills_the_gaps);
    let mut record = |row: Row, observer: &mut dyn Observer| {
        summary.add(&row);
        observer.reported(&row);
        files.push(row)
    };
    let announce = |index: usize, observer: &mut dyn Observer| {
        if let Some(case) = plan.cases.get(index) {
            observer.awaiting(plan.input(case).name(), index, plan.cases.len());
        }
    };
    announce(0, observer);
    Run { settings, plan, output: &output, supervisor, stop }.execute(|index, results| {
        for judged in results {
            while let Some(row) = carried.next_before(Some(&judged)) {
                record(row, observer)?;
            }
            observer.judged(&judged);
            record(judged.row, observer)?;
        }
        announce(index + 1, observer);
        Ok(())
    })?;
    while let Some(row) = carried.next_before(None) {
        record(row, observer)?;
    }
    files.finish(&summary)?;
    Ok(Conclusion { summary, carried: carried_count, dropped })
}
