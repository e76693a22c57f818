//! Groups of cases, and how their marks add up.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Mark, Score, Verdict, Verdicts};
use crate::text::sort;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    pub name: String,
    /// Its place among the problem's groups.
    pub position: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// What full marks are scaled to. Without it, its members' scores count as they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Score>,
    pub fold: Fold,
    /// It scores nothing unless all of these pass.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grader: Option<Grader>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fold {
    /// The sum if every member passes, and otherwise nothing.
    #[default]
    All,
    Sum,
    Min,
    Max,
    Mean,
    /// The points times the product of the members' shares, as in CMS.
    Product,
    /// The points less what each member has lost, down to 0, as in Moodle's VPL.
    Deduct,
}

/// The further rules of a group in Kattis's legacy format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grader {
    pub verdict: VerdictRule,
    pub accepts_if_any: bool,
    /// The members after the first that fails, in order of name, do not count.
    pub stops_at_failure: bool,
    /// A member that is run, but does not count.
    pub ignores: Option<String>,
    /// The least that it may score, if it is accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<Score>,
    /// The most that it may score.
    pub ceiling: Option<Score>,
    /// If the package's own program gives the verdict and the score: its arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub custom_arguments: Option<Vec<String>>,
}

/// What a package's own grader has said of a group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CustomGrade {
    /// A set of one verdict, and the score.
    Given(Verdicts, Score),
    /// With words on how the grader has failed.
    Failed(String),
}

/// Asks a package's own grader about a group with these members. `None` if its reply is not known.
pub type AskGrader<'a> = dyn FnMut(&Group, &[Grade]) -> Option<CustomGrade> + 'a;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VerdictRule {
    #[default]
    WorstError,
    FirstError,
    AlwaysAccept,
}

/// The groups as one case sees them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grouping {
    /// Those that it is in, and those that they are in.
    pub groups: Vec<Group>,
    /// How many the problem has.
    pub of: usize,
    /// On a solver's last case: what the package's own grader has said of each group. It is kept, so that
    /// a saved report can be summed up without the package.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub custom_grades: BTreeMap<String, CustomGrade>,
}

impl Grouping {
    /// For a case that is in the groups at these positions of `all`.
    pub fn within(all: &[Group], positions: impl IntoIterator<Item = usize>) -> Self {
        let parent = |group: &&Group| {
            group.parent.as_ref().and_then(|name| all.iter().find(|other| other.name == *name))
        };
        let lines =
            positions.into_iter().map(|position| std::iter::successors(all.get(position), parent));
        Self { groups: lines.flatten().cloned().collect(), of: all.len(), ..Self::default() }
    }

    /// The names of the groups that hold the case itself, as a list for people.
    pub fn names(&self) -> String {
        self.own().map(|group| group.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// The groups that hold the case itself.
    pub fn own(&self) -> impl Iterator<Item = &Group> {
        let is_parent = |name| self.groups.iter().any(|other| other.parent.as_ref() == Some(name));
        self.groups.iter().filter(move |group| !is_parent(&group.name))
    }
}

impl Group {
    /// In one problem.
    pub const MOST: usize = 1000;

    /// Whether the group `from` is the group `to`, or needs it, directly or not.
    pub fn leads_to(all: &HashMap<&str, &Self>, from: &str, to: &str) -> bool {
        let (mut reached, mut waiting) = (HashSet::from([from]), vec![from]);
        while let Some(name) = waiting.pop() {
            let needs = all.get(name).into_iter().flat_map(|group| &group.needs);
            waiting.extend(needs.map(String::as_str).filter(|need| reached.insert(need)));
        }
        reached.contains(to)
    }

    pub fn by_name(all: &[Self]) -> HashMap<&str, &Self> {
        all.iter().map(|group| (group.name.as_str(), group)).collect()
    }

    pub fn has_custom_grader(&self) -> bool {
        self.grader.as_ref().is_some_and(|grader| grader.custom_arguments.is_some())
    }

    /// Whether a member's failure leaves the members after it with nothing to change.
    pub fn is_lost_by_one_failure(&self) -> bool {
        match &self.grader {
            Some(grader) => grader.stops_at_failure,
            None => matches!(self.fold, Fold::All | Fold::Min | Fold::Product),
        }
    }
}

/// How a solver did on a case, or on a group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grade {
    pub name: String,
    pub verdict: Verdict,
    /// `None` if it cannot be known.
    pub mark: Option<Mark>,
}

/// A grade for each of `groups`, given the grades of the cases directly in each.
pub fn grade_groups(
    groups: &[&Group],
    cases: impl Fn(&Group) -> Vec<Grade>,
    ask: &mut AskGrader<'_>,
) -> Vec<Grade> {
    let mut grades = HashMap::new();
    let by_name: HashMap<_, _> = groups.iter().map(|&group| (&group.name, group)).collect();
    let mut inner = HashMap::<_, Vec<_>>::new();
    groups
        .iter()
        .for_each(|group| inner.entry(group.parent.as_ref()).or_default().push(&group.name));
    // A group comes up twice: first to put its members and those that it needs before it, then to be graded.
    let (mut waiting, mut seen) = (groups.to_vec(), HashSet::new());
    while let Some(group) = waiting.pop() {
        let inner = inner.get(&Some(&group.name)).map_or(&[][..], Vec::as_slice);
        if seen.insert(&group.name) {
            let earlier =
                inner.iter().copied().chain(&group.needs).filter_map(|name| by_name.get(name));
            waiting.extend([&group].into_iter().chain(earlier));
        } else if !grades.contains_key(&group.name) {
            let mut members = cases(group);
            members.extend(inner.iter().filter_map(|name| grades.get(name)).cloned());
            let grade = held_to_needs(grade_group(group, members, ask), group, &grades);
            grades.insert(&group.name, grade);
        }
    }
    groups.iter().filter_map(|group| grades.get(&group.name).cloned()).collect()
}

fn held_to_needs(own: Grade, group: &Group, grades: &HashMap<&String, Grade>) -> Grade {
    let mut needed = group.needs.iter().map(|name| grades.get(name));
    match needed.find(|grade| grade.is_none_or(|grade| grade.verdict != Verdict::Accepted)) {
        None => own,
        Some(Some(Grade { verdict, mark: Some(_), .. })) => Grade {
            verdict: if own.verdict == Verdict::Accepted { *verdict } else { own.verdict },
            mark: own.mark.map(|mark| Mark { score: Score::ZERO, ..mark }),
            ..own
        },
        Some(_) => Grade { mark: None, ..own },
    }
}

fn grade_group(group: &Group, mut members: Vec<Grade>, ask: &mut AskGrader<'_>) -> Grade {
    let out_of = ceiling(group, &members);
    if let Some(grader) = &group.grader {
        // Only the last part of a name counts, since commands differ in what they put before it.
        sort::by(&mut members, |a, b| a.name.rsplit('/').next().cmp(&b.name.rsplit('/').next()));
        let failure = members.iter().position(|member| member.verdict != Verdict::Accepted);
        members
            .truncate(failure.filter(|_| grader.stops_at_failure).map_or(usize::MAX, |at| at + 1));
        // An ignored member that has stopped the rest is all that there is to go by.
        if members.len() > 1 {
            members.retain(|member| grader.ignores.as_ref() != Some(&member.name));
        }
    }
    if group.has_custom_grader() {
        return custom_grade(group, &members, ask);
    }
    let verdicts: Vec<_> = members.iter().map(|member| member.verdict).collect();
    let verdict = match &group.grader {
        Some(grader) => grader.verdict_of(&verdicts),
        None => Verdict::overall(verdicts),
    };
    let marks: Option<Vec<_>> = members.iter().map(|member| member.mark).collect();
    let score = marks.and_then(|marks| match (group.fold, group.points) {
        (Fold::All, _) if verdict != Verdict::Accepted => Some(Score::ZERO),
        (Fold::All, Some(points)) => Some(points),
        (Fold::Deduct, _) if matches!(verdict, Verdict::CompileError | Verdict::Missing) => {
            Some(Score::ZERO)
        }
        (fold, Some(points)) => scaled(fold, points, &marks),
        (fold, None) => Some(fold.apply(marks.iter().map(|mark| mark.score))),
    });
    Grade { name: group.name.clone(), verdict, mark: score.map(|score| Mark { score, out_of }) }
}

fn custom_grade(group: &Group, members: &[Grade], ask: &mut AskGrader<'_>) -> Grade {
    let overall = Verdict::overall(members.iter().map(|member| member.verdict));
    let is_known = |member: &Grade| member.verdict.is_about_the_solver() && member.mark.is_some();
    let (verdict, score) = match overall {
        Verdict::CompileError | Verdict::Missing => (overall, Some(Score::ZERO)),
        _ if !members.iter().all(is_known) => (overall, None),
        _ => match ask(group, members) {
            Some(CustomGrade::Given(verdict, score)) => {
                (Verdict::overall(verdict.iter()), Some(score))
            }
            Some(CustomGrade::Failed(_)) => (Verdict::Error, None),
            None => (overall, None),
        },
    };
    let out_of = group.grader.as_ref().and_then(|grader| grader.ceiling);
    Grade { name: group.name.clone(), verdict, mark: score.map(|score| Mark { score, out_of }) }
}

fn ceiling(group: &Group, members: &[Grade]) -> Option<Score> {
    let grader = group.grader.as_ref();
    let counted =
        members.iter().filter(|m| grader.and_then(|g| g.ignores.as_ref()) != Some(&m.name));
    let ceilings: Option<Vec<_>> = counted.map(|member| member.mark?.out_of).collect();
    let folded = ceilings.map(|ceilings| group.fold.apply(ceilings.into_iter()));
    group.points.or(folded.into_iter().chain(grader.and_then(|grader| grader.ceiling)).min())
}

/// `None` if some member has points out of an unknown maximum.
fn scaled(fold: Fold, points: Score, marks: &[Mark]) -> Option<Score> {
    let ceilings: Vec<_> = marks.iter().map(|mark| mark.out_of).collect::<Option<_>>()?;
    let scores = marks.iter().map(|mark| mark.score);
    Some(match fold {
        Fold::All | Fold::Sum => points.share(scores.sum(), ceilings.into_iter().sum()),
        Fold::Deduct => {
            let lost = ceilings.into_iter().sum::<Score>().less(scores.sum());
            points.less(lost).max(Score::ZERO)
        }
        Fold::Product => {
            scores.zip(ceilings).fold(points, |product, (score, most)| product.share(score, most))
        }
        _ => fold.apply(scores.zip(ceilings).map(|(score, most)| points.share(score, most))),
    })
}

impl Fold {
    fn apply(self, scores: impl ExactSizeIterator<Item = Score>) -> Score {
        let count = scores.len();
        match self {
            Self::All | Self::Sum | Self::Deduct => scores.sum(),
            Self::Min | Self::Product => scores.min().unwrap_or_default(),
            Self::Max => scores.max().unwrap_or_default(),
            Self::Mean => scores.sum::<Score>().divided_by(count),
        }
    }
}

impl Grader {
    fn verdict_of(&self, verdicts: &[Verdict]) -> Verdict {
        use Verdict::*;
        let first_error = Verdict::overall(verdicts.iter().copied());
        let mut worst_first = [RuntimeError, MemoryLimit, TimeLimit, OutputLimit].into_iter();
        match self.verdict {
            _ if !first_error.is_about_the_solver()
                || matches!(first_error, CompileError | Missing) =>
            {
                first_error
            }
            _ if self.accepts_if_any && verdicts.contains(&Accepted) => Accepted,
            VerdictRule::AlwaysAccept => Accepted,
            VerdictRule::FirstError => first_error,
            VerdictRule::WorstError => {
                worst_first.find(|verdict| verdicts.contains(verdict)).unwrap_or(first_error)
            }
        }
    }
}
