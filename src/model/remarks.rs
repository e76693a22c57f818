//! What is known of a student's work on one problem, apart from its results.

use serde::{Deserialize, Serialize};

use super::{Mark, Score};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remarks {
    /// The teacher has set it, in place of what the results come to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<Score>,
    /// It applies to a mark that was set too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub factor: Option<Score>,
    /// A phrase on each decision, with its reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<String>,
    /// The course site's words, if the work was late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lateness: Option<String>,
    /// The class has a roster or some decision, so a sheet in CSV has notes.
    pub wants_notes: bool,
}

impl Remarks {
    /// `earned` is what the results come to, and `out_of` the most that they could.
    pub fn applied_to(&self, earned: Option<Mark>, out_of: Option<Score>) -> Option<Mark> {
        let score = self.mark.or(earned.map(|mark| mark.score))?;
        let score = self.factor.map_or(score, |factor| score.share(factor, Score::ONE));
        Some(Mark { score, out_of: earned.map_or(out_of, |mark| mark.out_of) })
    }
}
