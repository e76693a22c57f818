//! Shows who is in which tier, and what that means for the claim.

use super::input::{Capacity, Ladder};
use super::solve::{Finding, Ranks};
use crate::builtin::explanation::Explanation;
use crate::text::Alignment::{Left, Right};

pub fn explain(ladder: &Ladder<'_>, finding: &Finding, explanation: &mut Explanation) {
    let claimed_index = finding.claimed.map(|(index, _)| index);
    let names: Vec<_> = ladder.tiers.iter().map(|tier| explanation.name(tier.name)).collect();
    explanation.paragraph(format!("The tiers share out {}, from the top:", users(ladder.users)));
    explanation.table(
        [("tier", Left), ("takes", Left), ("size", Right), ("ranks", Left), ("", Left)],
        &finding.tiers,
        |index, _| Some(index) == claimed_index,
        |index, &ranks| {
            let left = ladder.users - ranks.above;
            let rule = match ladder.tiers[index].capacity {
                Capacity::Fixed(size) => format!("up to {size} of {left}"),
                Capacity::Percent(percent) => format!("{percent}% of {left}"),
            };
            let remark = remark(Some(index) == claimed_index);
            [names[index].clone(), rule, ranks.size.to_string(), span(ranks), remark]
        },
    );

    if finding.left_over > 0 {
        let left_over = users(finding.left_over);
        let result = "so the system is invalid, whatever the claim";
        return explanation.paragraph(format!("That leaves {left_over} without a tier, {result}."));
    }
    let name = explanation.name(ladder.claim.name);
    let Some((index, claimed)) = finding.claimed else {
        let twin =
            ladder.tiers.iter().any(|tier| tier.name.eq_ignore_ascii_case(ladder.claim.name));
        let case_note = if twin { " (letter case matters)" } else { "" };
        return explanation
            .paragraph(format!("No tier is named {name}{case_note}: the claim is a lie."));
    };

    let tier = finding.tiers[index];
    if tier.size > 0 {
        let each = users(tier.size.div_ceil(4));
        explanation
            .paragraph(format!("The sub-tiers of {name} fill in order, with up to {each} each:"));
        explanation.table(
            [("sub-tier", Left), ("size", Right), ("ranks", Left), ("", Left)],
            &[1, 2, 3, 4],
            |_, _| true,
            |_, &number| {
                let ranks = tier.sub_tier(number);
                let remark = remark(Some(number) == ladder.claim.sub_tier);
                [format!("{name}{number}"), ranks.size.to_string(), span(ranks), remark]
            },
        );
    }
    let claim = ladder.claim.sub_tier.map_or(name.clone(), |number| format!("{name}{number}"));
    explanation.paragraph(match claimed.best_and_worst() {
        Some((best, worst)) => format!("So {claim} means a rank from {best} to {worst}."),
        None => format!("Nobody is in {claim}: the claim is a lie."),
    });
}

fn users(count: u64) -> String {
    format!("{count} user{}", if count == 1 { "" } else { "s" })
}

fn span(ranks: Ranks) -> String {
    ranks.best_and_worst().map_or("none".to_owned(), |(best, worst)| format!("{best} to {worst}"))
}

fn remark(is_claimed: bool) -> String {
    if is_claimed { "← claimed" } else { "" }.to_owned()
}
