//! What the cases of a course's problem are worth, if some of them state their points.

use std::sync::Arc;

use crate::model::{Fold, Group, Grouping, Score, Worth};
use crate::open::cases::ListedCase;
use crate::text::show;

/// Stated points count as they are, and the other cases share what is left of 100, unless the problem says what
/// one is worth. Gives a warning if nothing is left.
pub fn share_out(
    cases: &mut [&mut ListedCase],
    of_problem: Worth,
    problem: &str,
) -> Option<String> {
    let stated = |case: &ListedCase| case.extra.terms.as_ref().and(case.extra.worth?.ceiling());
    if !cases.iter().any(|case| stated(case).is_some()) {
        return None;
    }
    let others = cases.iter().filter(|case| stated(case).is_none()).count();
    let rest =
        Score::HUNDRED.less(cases.iter().filter_map(|case| stated(case)).sum()).max(Score::ZERO);
    let each = of_problem.ceiling().unwrap_or(rest.divided_by(others));
    let all = [Group { name: "all".to_owned(), fold: Fold::Sum, ..Group::default() }];
    let grouping = Arc::new(Grouping::within(&all, [0]));
    for case in cases {
        let extra = Arc::make_mut(&mut case.extra);
        extra.worth.get_or_insert(Worth::UpTo(each));
        extra.grouping.get_or_insert(grouping.clone());
    }
    let lack = "add up to 100 or more, which leaves nothing for";
    (others > 0 && each == Score::ZERO).then(|| {
        format!("the points of {problem} {lack} its {} without any", show::counted(others, "case"))
    })
}
