//! Keeps each run of a heuristic contest, and lists the last ones.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::build::{Languages, Programs};
use crate::config::{Config, ReportTarget};
use crate::engine::Plan;
use crate::error::Result;
use crate::fs::{self, Blob, Digest};
use crate::model::{Record, Score, Verdict};
use crate::report::{Event, PastRun, Row, Tallies, to_csv};
use crate::store::{BestScores, OutputFolder, Runs, SolverScores};
use crate::text::show;

const RUNS_LISTED: usize = 10;
/// An output folder may have served other problems too, whose runs are passed over.
const RUNS_SEARCHED: usize = 100;
/// For the sources of one solver together.
const MOST_BYTES_KEPT: usize = 16 << 20;

/// Gathers what is kept of the present run.
#[derive(Default)]
pub struct Recorder {
    /// By problem and solver.
    scores: BTreeMap<(String, String), SolverScores>,
    rows: Vec<Row>,
    /// Each with its path in the run's folder.
    files: Vec<(PathBuf, Vec<u8>)>,
    /// The words of each solver's program.
    programs: BTreeMap<String, String>,
}

impl Recorder {
    /// `None` unless scores have no ceiling. The sources are read now, since the user may edit them during the run.
    pub fn for_plan(plan: &Plan, programs: &Programs, languages: &Languages) -> Option<Self> {
        let problems = plan
            .problems()
            .into_iter()
            .filter(|(_, problem, _)| problem.worth.objective().is_some());
        let mut recorder = Self::default();
        for solver in problems.flat_map(|(.., solvers)| solvers) {
            let Some((program, built)) = solver
                .program()
                .and_then(|program| Some((program, programs.fingerprint(program)?)))
            else {
                continue;
            };
            let words = shell_words::join(program.words());
            if recorder.programs.insert(solver.name.clone(), words).is_none() {
                let is_code = |file: &&Path| {
                    languages.is_code(file) || fs::has_extension(file, "h hpp hh toml")
                };
                let copies = copies_of(built.files().filter(is_code));
                recorder.files.extend(copies.into_iter().map(|(name, text)| {
                    (Path::new("sources").join(&solver.name).join(name), text)
                }));
            }
        }
        (!recorder.programs.is_empty()).then_some(recorder)
    }

    pub fn see(&mut self, event: Event<'_>) {
        match event {
            Event::Judged(record, row) => _ = self.add_score(record, row),
            Event::Reported(row) => self.rows.push(row.clone()),
            _ => {}
        }
    }

    fn add_score(&mut self, record: &Record<'_>, row: &Row) -> Option<()> {
        let (objective, case) =
            (row.objective?, record.identity.filter(|_| row.verdict.is_about_the_solver())?);
        let program = self.programs.get(&row.solver)?;
        let scores =
            self.scores.entry((row.problem.clone(), row.solver.clone())).or_insert_with(|| {
                SolverScores {
                    label: String::new(),
                    problem: row.problem.clone(),
                    solver: row.solver.clone(),
                    program: program.clone(),
                    objective,
                    total: None,
                    cases: Vec::new(),
                }
            });
        let score = row.mark.filter(|_| row.verdict == Verdict::Accepted).map(|mark| mark.score);
        scores.cases.push((case.to_string(), score));
        Some(())
    }

    /// Keeps the run, unless it has judged nothing or has only repeated the last one. Gives the last runs on
    /// any of its cases, and its own folder if it was kept.
    pub fn keep(
        mut self,
        tallies: &Tallies,
        has_run: bool,
        config: &Config,
        output: &OutputFolder,
    ) -> Result<(Vec<PastRun>, Option<PathBuf>)> {
        let label = config
            .flags
            .label
            .as_deref()
            .map(|label| show::one_line(label.as_bytes(), 100))
            .unwrap_or_default();
        for tally in &tallies.tallies {
            if let Some(scores) =
                self.scores.get_mut(&(tally.problem.clone(), tally.solver.clone()))
            {
                scores.total = tallies.scores(tally).total.map(|mark| mark.score);
                scores.label.clone_from(&label);
            }
        }
        let (runs, scores) =
            (Runs::in_output_folder(output.path()), Vec::from_iter(self.scores.into_values()));
        let mut folder = None;
        if !scores.is_empty() && (has_run || !label.is_empty()) {
            self.files.push((ReportTarget::DEFAULT_NAME.into(), to_csv(&self.rows)));
            folder = Some(runs.folder_of(runs.add(&scores, &self.files)?));
        }

        let cases = HashSet::<_>::from_iter(
            scores.iter().flat_map(|scores| &scores.cases).map(|(case, _)| case),
        );
        let shares_a_case =
            |earlier: &SolverScores| earlier.cases.iter().any(|(case, _)| cases.contains(case));
        let best = BestScores::open(output.path())?;
        let related = runs.newest_first().take(RUNS_SEARCHED).map(|(number, all)| {
            Vec::from_iter(
                all.into_iter().filter(shares_a_case).map(|scores| past_run(number, scores, &best)),
            )
        });
        let last = Vec::from_iter(related.filter(|of_run| !of_run.is_empty()).take(RUNS_LISTED));
        Ok((last.into_iter().rev().flatten().collect(), folder))
    }
}

/// By their paths from the folder that holds them all.
fn copies_of<'a>(files: impl Iterator<Item = &'a Path>) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = Vec::from_iter(files.map(fs::resolve));
    let (top, mut room) = (fs::common_folder(&files), MOST_BYTES_KEPT);
    let copy = |file: &PathBuf| {
        let text = fs::read_start(Blob::File(file), room as u64 + 1).ok()?;
        room = room.checked_sub(text.len())?;
        Some((file.strip_prefix(&top).ok().filter(|name| name.is_relative())?.to_owned(), text))
    };
    files.iter().filter_map(copy).collect()
}

fn past_run(number: usize, scores: SolverScores, best: &BestScores) -> PastRun {
    let SolverScores { label, problem, solver, objective, total, cases, .. } = scores;
    let relative = |(case, score): &(String, Option<Score>)| {
        let best = Digest::from_hex(case).and_then(|case| best.earlier.get(&case));
        Some(objective.relative((*score)?, *best.or(score.as_ref())?))
    };
    PastRun {
        number,
        label: show::text(&label),
        problem: show::text(&problem),
        solver: show::text(&solver),
        cases: cases.len(),
        rejected: cases.iter().filter(|(_, score)| score.is_none()).count(),
        total,
        relative: cases.iter().filter_map(relative).sum::<Score>().divided_by(cases.len()),
    }
}
