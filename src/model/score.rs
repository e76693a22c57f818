//! Points, in decimal, so that they add up as they do on paper.

use std::fmt;
use std::iter::Sum;

use serde::{Deserialize, Serialize};

const DECIMALS: usize = 12;
const UNIT: i128 = 10_i128.pow(DECIMALS as u32);
/// Reports and sheets keep six decimals, which makes three thirds a whole.
const ROUNDING_STEP: i128 = UNIT / 1_000_000;
/// Small enough that no sum overflows.
const LARGEST: f64 = 1e19;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(into = "String", try_from = "String")]
pub struct Score(i128);

impl Score {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(UNIT);
    pub const HUNDRED: Self = Self(100 * UNIT);

    pub fn whole(number: usize) -> Self {
        Self(number as i128 * UNIT)
    }

    /// `None` unless it is a finite number.
    pub fn parse(text: &str) -> Option<Self> {
        let number = text.parse::<f64>().ok().filter(|number| number.abs() < LARGEST)?;
        let plain = if text.contains(['e', 'E']) { &number.to_string() } else { text };
        let (whole, fraction) = plain.split_once('.').unwrap_or((plain, ""));
        let kept = &fraction[..fraction.len().min(DECIMALS)];
        format!("{whole}{kept:0<DECIMALS$}").parse().ok().map(Self)
    }

    /// This times `part`, divided by `whole`. Any share of nothing is nothing.
    pub fn share(self, part: Self, whole: Self) -> Self {
        match self.0.checked_mul(part.0) {
            _ if whole == Self::ZERO => Self::ZERO,
            Some(product) => Self(product / whole.0),
            None => Self((self.0 as f64 * (part.0 as f64 / whole.0 as f64)) as i128),
        }
    }

    pub fn less(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    pub fn divided_by(self, count: usize) -> Self {
        Self(self.0.checked_div(count as i128).unwrap_or(0))
    }

    pub fn rounded(self) -> Self {
        self.to_multiple_of(ROUNDING_STEP)
    }

    /// As a student is shown it.
    pub fn to_two_places(self) -> Self {
        self.rounded().to_multiple_of(UNIT / 100)
    }

    fn to_multiple_of(self, step: i128) -> Self {
        Self(self.0.saturating_add(step / 2).div_euclid(step).saturating_mul(step))
    }

    fn floored(self) -> Self {
        Self(self.0.div_euclid(UNIT) * UNIT)
    }

    pub fn to_f64(self) -> f64 {
        self.to_string().parse().unwrap_or_default()
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        Self(scores.fold(0, |sum, score| score.0.saturating_add(sum)))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let size = self.0.unsigned_abs();
        let full = format!("{sign}{}.{:0DECIMALS$}", size / UNIT as u128, size % UNIT as u128);
        f.pad(full.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl From<Score> for String {
    fn from(score: Score) -> Self {
        score.to_string()
    }
}

impl TryFrom<String> for Score {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("not a score")
    }
}

/// What one case earned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub score: Score,
    /// `None` if there is no ceiling, or none is known.
    pub out_of: Option<Score>,
}

/// Which way is better, where scores have no ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Maximize,
    Minimize,
}

impl Objective {
    pub fn better(self, left: Score, right: Score) -> Score {
        match self {
            Self::Maximize => left.max(right),
            Self::Minimize => left.min(right),
        }
    }

    /// 100 for the best, and less for anything worse.
    pub fn relative(self, score: Score, best: Score) -> Score {
        let (part, whole) = if self == Self::Maximize { (score, best) } else { (best, score) };
        let percent =
            if part == whole { Score::HUNDRED } else { Score::HUNDRED.share(part, whole) };
        // Between two negative scores the ratio is the other way round.
        let percent =
            if percent > Score::HUNDRED { Score::HUNDRED.share(whole, part) } else { percent };
        percent.max(Score::ZERO)
    }
}

/// What a case can earn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Worth {
    #[default]
    Unstated,
    /// Nothing, so a checker that gives points contradicts the problem.
    PassFail,
    /// This or nothing, so a checker may give no points either.
    Whole(Score),
    UpTo(Score),
    /// The same, but a checker's points are a percentage of it.
    PercentOf(Score),
    /// The same, but up to 1 they are a fraction of it, and the result is rounded down, as in Hydro.
    WholePointsOf(Score),
    /// Any valid output is accepted. It gets the checker's score, or else the `default`.
    Open {
        objective: Objective,
        default: Option<Score>,
    },
    /// As in Kattis's groups without a maximum: the checker must give points, and at least 0.
    Unbounded,
}

/// A score as a checker gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Award {
    Points(Score),
    /// From 0 to 1.
    Share(Score),
}

/// What an award comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Earned {
    Full(Option<Mark>),
    Part(Mark),
    Nothing(Mark),
}

/// Why an award does not fit its case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Misfit {
    Missing,
    Unwanted,
    OutOfRange { score: Score, most: Option<Score> },
}

impl Worth {
    pub fn ceiling(self) -> Option<Score> {
        match self {
            Self::Whole(most)
            | Self::UpTo(most)
            | Self::PercentOf(most)
            | Self::WholePointsOf(most) => Some(most),
            _ => None,
        }
    }

    pub fn objective(self) -> Option<Objective> {
        match self {
            Self::Open { objective, .. } => Some(objective),
            Self::Unbounded => Some(Objective::Maximize),
            _ => None,
        }
    }

    /// For an output that the checker has not rejected.
    pub fn earned(self, award: Option<Award>) -> Result<Earned, Misfit> {
        let open = |score| Earned::Full(Some(Mark { score, out_of: None }));
        match (self, award) {
            (Self::Open { default, .. }, None) => default.map(open).ok_or(Misfit::Missing),
            (Self::Open { .. }, Some(Award::Share(Score::ZERO))) => {
                Ok(Earned::Nothing(Mark { score: Score::ZERO, out_of: None }))
            }
            (Self::Open { .. }, Some(Award::Points(score) | Award::Share(score))) => {
                Ok(open(score))
            }
            (Self::Unbounded, Some(Award::Points(score))) if score < Score::ZERO => {
                Err(Misfit::OutOfRange { score, most: None })
            }
            (Self::Unbounded, Some(Award::Points(score))) => Ok(open(score)),
            (Self::Unbounded, _) => Err(Misfit::Missing),
            (_, None) => {
                Ok(Earned::Full(self.ceiling().map(|score| Mark { score, out_of: Some(score) })))
            }
            (Self::PassFail | Self::Whole(_), Some(_)) => Err(Misfit::Unwanted),
            (Self::PercentOf(_), Some(Award::Points(percent))) => {
                self.earned(Some(Award::Share(percent.divided_by(100))))
            }
            (Self::WholePointsOf(most), Some(Award::Points(given) | Award::Share(given))) => {
                let is_percent = given > Score::ONE && matches!(award, Some(Award::Points(_)));
                let share = if is_percent { given.divided_by(100) } else { given };
                let score = most.share(share, Score::ONE).floored();
                earned_of(share, Some(Score::ONE), Mark { score, out_of: Some(most) })
            }
            (_, Some(Award::Share(share))) => {
                let most = self.ceiling().unwrap_or(Score::ONE);
                let mark = Mark { score: most.share(share, Score::ONE), out_of: Some(most) };
                earned_of(share, Some(Score::ONE), mark)
            }
            (_, Some(Award::Points(score))) => {
                earned_of(score, self.ceiling(), Mark { score, out_of: self.ceiling() })
            }
        }
    }
}

fn earned_of(score: Score, most: Option<Score>, mark: Mark) -> Result<Earned, Misfit> {
    match most.map(Score::rounded) {
        _ if score < Score::ZERO => Err(Misfit::OutOfRange { score, most }),
        Some(full) if score.rounded() > full => Err(Misfit::OutOfRange { score, most }),
        _ if score == Score::ZERO => Ok(Earned::Nothing(mark)),
        Some(full) if score.rounded() == full => {
            Ok(Earned::Full(Some(Mark { score: mark.out_of.unwrap_or(mark.score), ..mark })))
        }
        _ => Ok(Earned::Part(mark)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_read_and_print_in_decimal() {
        for (written, shown) in [
            ("0.1", "0.1"),
            ("-.50", "-0.5"),
            ("+100.", "100"),
            ("1e3", "1000"),
            ("2.5E-1", "0.25"),
            ("9007199254740993", "9007199254740993"),
            ("0", "0"),
        ] {
            assert_eq!(Score::parse(written).unwrap().to_string(), shown);
        }
        assert!(["", "nan", "inf", "1e30", "1,5", "x"].iter().all(|t| Score::parse(t).is_none()));
    }

    #[test]
    fn three_thirds_are_a_whole() {
        let third = Score::HUNDRED.divided_by(3);
        assert_eq!([third; 3].into_iter().sum::<Score>().rounded(), Score::HUNDRED);
    }
}
