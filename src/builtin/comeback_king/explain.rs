//! Retells the ceremony: the frozen board, each reveal, and the final board.

use std::cmp::Reverse;

use super::input::{Contest, Solve, clock};
use super::solve::{Event, King, unfreeze};
use crate::builtin::explanation::Explanation;
use crate::text::Alignment::{Left, Right};
use crate::text::show;

pub fn explain(contest: &Contest, king: &King, explanation: &mut Explanation) {
    let mut hidden = vec![Vec::new(); contest.contestants + 1];
    for &solve in contest.solves.iter().filter(|solve| solve.is_frozen()) {
        hidden[solve.id as usize].push(solve);
    }
    hidden.iter_mut().for_each(|list| list.sort_by_key(|solve| Reverse(solve.problem)));

    let mut reveals = Vec::new();
    let mut points = vec![0; contest.contestants + 1];
    let mut final_order = Vec::new();
    unfreeze(contest, |event| match event {
        Event::Reveal { id, from, to } => {
            reveals.extend(hidden[id as usize].pop().map(|solve| (solve, from, to)));
        }
        Event::Final { id, points: earned } => {
            points[id as usize] = earned;
            final_order.push(id as usize);
        }
    });
    final_order.reverse();

    let frozen = scores(contest, |solve| !solve.is_frozen());
    let mut frozen_order = final_order.clone();
    frozen_order
        .sort_by_key(|&id| (Reverse(frozen[id].solved), frozen[id].penalty, frozen[id].last));
    let king_id = king.id as usize;
    explanation.paragraph("The frozen board, at 03:00:");
    explanation.table(
        [
            ("place", Right),
            ("id", Right),
            ("solved", Right),
            ("penalty", Right),
            ("last solve", Right),
        ],
        &frozen_order,
        |_, &id| id == king_id,
        |index, &id| frozen[id].cells(contest, index + 1, id),
    );

    tell_reveals(&reveals, king, explanation);

    let runner_up = final_order.iter().find(|&&id| id != king_id && points[id] == king.points);
    let revealed = scores(contest, |_| true);
    explanation.paragraph("The final board:");
    explanation.table(
        [
            ("place", Right),
            ("id", Right),
            ("solved", Right),
            ("penalty", Right),
            ("last solve", Right),
            ("points", Right),
        ],
        &final_order,
        |_, id| *id == king_id || Some(id) == runner_up,
        |index, &id| {
            let [place, name, solved, penalty, last] = revealed[id].cells(contest, index + 1, id);
            [place, name, solved, penalty, last, points[id].to_string()]
        },
    );

    let most = show::counted(king.points as usize, "point");
    let tied = points[1..].iter().filter(|&&earned| earned == king.points).count();
    explanation.paragraph(match runner_up {
        _ if king.points == 0 => format!("Nobody rises, so first place wins: contestant {king}."),
        None => format!("Contestant {king} has the most, {most}."),
        Some(other) => format!(
            "{} tie on {most}. The better final rank breaks the tie:\n\
             contestant {king} finishes above contestant {other}.",
            show::counted(tied, "contestant")
        ),
    });
}

fn tell_reveals(reveals: &[(Solve, u32, u32)], king: &King, explanation: &mut Explanation) {
    if reveals.is_empty() {
        return explanation
            .paragraph("Nothing was solved after 03:00, so there is nothing to reveal.");
    }
    explanation.paragraph("The reveals, each by the lowest contestant who is not final:");
    explanation.table(
        [
            ("reveal", Right),
            ("id", Right),
            ("problem", Right),
            ("time", Right),
            ("penalty", Right),
            ("place", Left),
            ("points", Right),
        ],
        reveals,
        |_, (solve, ..)| solve.id == king.id,
        |index, &(solve, from, to)| {
            [
                (index + 1).to_string(),
                solve.id.to_string(),
                solve.problem.to_string(),
                clock(solve.minute),
                format!("+{}", solve.penalty()),
                if from == to { format!("stays {from}") } else { format!("{from} → {to}") },
                format!("+{}", from - to),
            ]
        },
    );
}

#[derive(Clone, Default)]
struct Score {
    solved: u32,
    penalty: u32,
    /// An index into the contest's solves.
    last: usize,
}

impl Score {
    fn cells(&self, contest: &Contest, place: usize, id: usize) -> [String; 5] {
        let [place, id] = [place, id].map(|number| number.to_string());
        let last = clock(contest.solves[self.last].minute);
        [place, id, self.solved.to_string(), self.penalty.to_string(), last]
    }
}

/// Everyone's score by id, from the solves that `count`.
fn scores(contest: &Contest, count: impl Fn(Solve) -> bool) -> Vec<Score> {
    let mut scores = vec![Score::default(); contest.contestants + 1];
    for (index, &solve) in contest.solves.iter().enumerate().filter(|&(_, &solve)| count(solve)) {
        let score = &mut scores[solve.id as usize];
        score.solved += 1;
        score.last = index;
        score.penalty += solve.penalty();
    }
    scores
}
