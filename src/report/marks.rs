//! Adds up one solver's marks on one problem. A total that cannot be known is left out.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::row::Row;
use crate::model::{
    AskGrader, CustomGrade, Grade, Group, Grouping, Mark, Objective, Remarks, Score, Verdict,
    grade_groups,
};

pub struct Scores {
    /// On the problem as a whole.
    pub verdict: Verdict,
    pub total: Option<Mark>,
    pub groups: Vec<Grade>,
    /// The names of the groups that hold other groups.
    pub outer_groups: Vec<String>,
    /// A phrase on each group whose score is outside its range, or whose own grader has objected.
    pub faults: Vec<String>,
    /// These two are for scores without a ceiling.
    pub mean: Option<Score>,
    /// The mean percentage of each case's best known score.
    pub relative: Option<Score>,
    /// The number of rejected cases, if there is no total because they would make it look better.
    pub lacks_total_for: usize,
}

#[derive(Default)]
pub struct Marks {
    verdict: Option<Verdict>,
    grouped: Vec<(Grade, Arc<Grouping>)>,
    loose: Loose,
    pub remarks: Option<Arc<Remarks>>,
}

/// Of the cases of a problem without groups.
#[derive(Default)]
struct Loose {
    marked: usize,
    score: Score,
    out_of: Score,
    without_ceiling: usize,
    /// Marks out of 1, as a checker's fractions are where nothing says what a case is worth.
    fractions: usize,
    unmarked_accepted: usize,
    unmarked_failed: usize,
    unknown: usize,
    relative: Option<Score>,
    /// Of scores without a ceiling: how many cases were rejected, and so count as 0.
    rejected: usize,
    /// A 0 can be better than a real score.
    may_favour_zero: bool,
}

impl Marks {
    pub fn add(&mut self, row: &Row) {
        if !row.is_spared && self.verdict != Some(row.verdict) {
            self.verdict = Some(Verdict::overall(self.verdict.into_iter().chain([row.verdict])));
        }
        if self.remarks.is_none() {
            self.remarks.clone_from(&row.remarks);
        }
        match &row.grouping {
            Some(grouping) => {
                let grade = Grade { name: row.case.clone(), verdict: row.verdict, mark: row.mark };
                self.grouped.push((grade, grouping.clone()));
            }
            None => self.loose.add(row),
        }
    }

    pub fn scores(&self, is_whole: bool) -> Scores {
        let verdict = self.verdict.unwrap_or(Verdict::Skipped);
        let (total, mean, relative) = (None, None, None);
        let (groups, outer_groups, faults) = Default::default();
        let none = Scores {
            verdict,
            total,
            groups,
            outer_groups,
            faults,
            mean,
            relative,
            lacks_total_for: 0,
        };
        match self.grouped.first() {
            None => self.loose.scores(none),
            Some((_, grouping)) if is_whole => self.group_scores(grouping.of, none),
            // A group's missing cases could change its score.
            Some(_) => none,
        }
    }

    /// The groups in order, and a grade for each.
    pub fn grade(&self, ask: &mut AskGrader<'_>) -> (Vec<&Group>, Vec<Grade>) {
        let mut groups = BTreeMap::new();
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for (grade, grouping) in &self.grouped {
            groups.extend(grouping.groups.iter().map(|group| (group.position, group)));
            let positions = grouping.own().map(|group| group.position);
            positions.for_each(|at| members.entry(at).or_default().push(grade.clone()));
        }
        let groups: Vec<&Group> = groups.into_values().collect();
        let members_of = |group: &Group| members.get(&group.position).cloned().unwrap_or_default();
        let grades = grade_groups(&groups, members_of, ask);
        (groups, grades)
    }

    fn group_scores(&self, count: usize, none: Scores) -> Scores {
        let mut faults = Vec::new();
        let (groups, grades) = self.grade(&mut |group, members| {
            let mut groupings = self.grouped.iter().rev().map(|(_, grouping)| grouping);
            let grade = groupings.find_map(|grouping| grouping.custom_grades.get(&group.name));
            faults.extend(custom_fault(group, members, grade));
            grade.cloned()
        });
        let tops: Vec<_> =
            groups.iter().zip(&grades).filter(|(group, _)| group.parent.is_none()).collect();
        let marks: Option<Vec<_>> = tops.iter().map(|(_, grade)| grade.mark).collect();
        let total = marks.filter(|_| groups.len() == count).map(|marks| Mark {
            score: marks.iter().map(|mark| mark.score).sum(),
            out_of: marks.iter().map(|mark| mark.out_of).sum(),
        });
        let stated = tops.iter().map(|(group, _)| group.points).sum();
        let total =
            self.remarks.as_ref().map_or(total, |remarks| remarks.applied_to(total, stated));
        let verdict = match tops[..] {
            [(group, grade)] if group.grader.is_some() => grade.verdict,
            _ => none.verdict,
        };
        let graded = groups.iter().zip(&grades);
        faults.extend(graded.filter_map(|(group, grade)| outside_range(group, grade)));
        let outer_groups = groups.iter().filter_map(|group| group.parent.clone()).collect();
        Scores { verdict, total, groups: grades, outer_groups, faults, ..none }
    }
}

/// Without this, a solver that fails no case would pass whatever became of the grader.
fn custom_fault(group: &Group, members: &[Grade], grade: Option<&CustomGrade>) -> Option<String> {
    let name = &group.name;
    let are_accepted = members.iter().all(|member| member.verdict == Verdict::Accepted);
    match grade {
        None => {
            Some(format!("has no score in {name}, whose grader runs only in a run without shards"))
        }
        Some(CustomGrade::Failed(words)) => Some(format!("has no score in {name}: {words}")),
        Some(CustomGrade::Given(verdict, _)) => (are_accepted
            && !verdict.contains(Verdict::Accepted))
        .then(|| format!("fails no case of {name}, but its grader gives {}", verdict.joined(""))),
    }
}

fn outside_range(group: &Group, grade: &Grade) -> Option<String> {
    let Mark { score, out_of } = grade.mark?;
    let score = score.rounded();
    // A rejected group scores 0, whatever its range.
    let is_accepted = grade.verdict == Verdict::Accepted;
    let floor =
        if is_accepted { group.grader.as_ref().and_then(|rules| rules.floor) } else { None };
    let bound = match (floor.map(Score::rounded), out_of.map(Score::rounded)) {
        (Some(least), _) if score < least => format!("starts at {least}"),
        (_, Some(most)) if score > most => format!("ends at {most}"),
        _ => return None,
    };
    Some(format!("scores {score} in {}, whose range {bound}", grade.name))
}

impl Loose {
    fn add(&mut self, row: &Row) {
        let Some(Mark { score, out_of }) = row.mark else {
            *match row.verdict {
                Verdict::Accepted => &mut self.unmarked_accepted,
                verdict if verdict.is_failure() || row.is_spared => &mut self.unmarked_failed,
                _ => &mut self.unknown,
            } += 1;
            return;
        };
        self.marked += 1;
        self.score = [self.score, score].into_iter().sum();
        self.out_of = out_of.into_iter().chain([self.out_of]).sum();
        self.without_ceiling += usize::from(out_of.is_none());
        self.fractions += usize::from(out_of == Some(Score::ONE));
        if let Some(objective) = row.objective {
            let best = if row.verdict == Verdict::Accepted { row.best } else { None };
            self.rejected += usize::from(row.verdict.is_failure());
            let is_negative = score.min(row.best.unwrap_or(score)) < Score::ZERO;
            self.may_favour_zero |= objective == Objective::Minimize || is_negative;
            let percent = best.map(|best| objective.relative(score, best));
            self.relative = Some(percent.into_iter().chain(self.relative).sum());
        }
    }

    fn scores(&self, none: Scores) -> Scores {
        let are_fractions = self.fractions == self.marked;
        if self.marked == 0 || self.unknown > 0 || (self.unmarked_accepted > 0 && !are_fractions) {
            return none;
        }
        let unmarked = self.unmarked_accepted + self.unmarked_failed;
        let is_ceiling_known = self.without_ceiling == 0 && (unmarked == 0 || are_fractions);
        let score = [self.score, Score::whole(self.unmarked_accepted)].into_iter().sum();
        let out_of =
            is_ceiling_known.then(|| [self.out_of, Score::whole(unmarked)].into_iter().sum());
        let total = Mark { score, out_of };
        let mean = self.relative.map(|_| self.score.divided_by(self.marked));
        let relative = self.relative.map(|sum| sum.divided_by(self.marked));
        if self.rejected > 0 && self.may_favour_zero {
            return Scores { relative, lacks_total_for: self.rejected, ..none };
        }
        Scores { total: Some(total), mean, relative, ..none }
    }
}
