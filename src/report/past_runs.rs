//! The last runs of a heuristic contest, side by side.

use super::tables::{Content, Table, two_decimals};
use crate::model::Score;
use crate::text::show;

/// One solver's part in one run.
pub struct PastRun {
    pub number: usize,
    pub label: String,
    pub problem: String,
    pub solver: String,
    pub cases: usize,
    pub rejected: usize,
    pub total: Option<Score>,
    /// The mean percentage of the best score that each case has had by now.
    pub relative: Score,
}

pub(super) fn table(runs: &[PastRun]) -> Table {
    use Content::{Figures, Names};
    let has_several = runs.iter().any(|run| run.problem != runs[0].problem);
    let mut table = Table::of(runs, |_| (None, None));
    table.add("run", Figures, &|run| Some(run.number.to_string()));
    table.add("label", Names, &|run| (!run.label.is_empty()).then(|| run.label.clone()));
    table.add("problem", Names, &|run| has_several.then(|| run.problem.clone()));
    table.add("solver", Names, &|run| Some(run.solver.clone()));
    table.add("cases", Figures, &|run| Some(show::grouped(run.cases)));
    table.add("rejected", Figures, &|run| (run.rejected > 0).then(|| show::grouped(run.rejected)));
    table.add("score", Figures, &|run| Some(run.total?.rounded().to_string()));
    table.add("relative", Figures, &|run| Some(two_decimals(run.relative) + "%"));
    table.finish()
}
