//! Rules on a run of unit tests by the results that it has left.

use std::path::{Path, PathBuf};

use super::check::accepted;
use super::{Judge, LoadedCase, Step, unreadable};
use crate::check::unit_tests::Results;
use crate::fs::{self, Blob};
use crate::model::{Cause, Exit, Mark, Outcome, Ruling, Score};
use crate::text::show;

const LARGEST_FILE: u64 = 64 << 20;

impl Judge<'_> {
    /// `place` is a file of results, or a folder of them. `wrong_exit` is how the run ended, if not as it should.
    pub(super) fn rule_on_unit_tests(
        &self,
        case: &LoadedCase<'_>,
        place: &Path,
        wrong_exit: Option<&Exit>,
    ) -> Step<Outcome> {
        let crash = || wrong_exit.map(|exit| Cause::Crashed(exit.clone()));
        let doubt = |words: &str| Cause::Excused(format!("{} {words}", show::path(place)));
        let mut results = Results::default();
        for file in self.files_of_results(place) {
            let Some(content) = self.left_behind(&file, LARGEST_FILE)? else { continue };
            let text = fs::read_start(content.blob(), LARGEST_FILE)
                .map_err(|error| unreadable(Blob::File(&file), &error))?;
            // A crash may have cut the file short.
            let refusal =
                |reason| crash().unwrap_or_else(|| doubt(&format!("cannot be read: {reason}")));
            results.add(&text).map_err(refusal)?;
        }
        if results.count == 0 {
            return Err(crash()
                .unwrap_or_else(|| doubt("was not written, or names no test"))
                .into());
        }
        if results.failed.is_empty() {
            return crash().map_or_else(|| Ok(accepted(case)), |crash| Err(crash.into()));
        }
        let share = results.share();
        if results.lacks_tests && share > Score::ZERO {
            return Err(doubt("lacks the tests of a file that could not be loaded, so the share that passed is not known").into());
        }
        let most = accepted(case).mark.map_or(Score::ONE, |full| full.score);
        let mark = Some(Mark { score: most.share(share, Score::ONE), out_of: Some(most) });
        let (failed, of, has_points) = (results.failed.len(), results.count, share > Score::ZERO);
        let ruling = Ruling::from(Cause::TestsFailed { failed, of, has_points });
        let mut outcome = Outcome { mark, ..Outcome::new(ruling) };
        outcome.evidence_mut().failed_tests = results.failed;
        Ok(outcome)
    }

    fn files_of_results(&self, place: &Path) -> Vec<PathBuf> {
        let inside = fs::entries(&self.solvers_folder().join(place));
        let inside = inside.filter(|file| fs::has_extension(file, "xml"));
        let mut files = Vec::from_iter(inside.map(|file| place.join(&*fs::name_of(&file))));
        files.sort_unstable();
        files.push(place.to_owned());
        files
    }
}
