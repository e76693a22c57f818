//! Picks the fewest inputs that together catch every wrong program.

/// After this many steps the best choice so far is kept. The first one found is the greedy one.
const MOST_STEPS: usize = 100_000;

/// `catchers` has for each program the inputs that catch it, at least one, with the preferred first.
pub fn fewest(catchers: &[Vec<usize>]) -> Vec<usize> {
    let mut search = Search { catchers, best: None, steps: 0 };
    search.extend(&mut Vec::new());
    search.best.unwrap_or_default()
}

struct Search<'a> {
    catchers: &'a [Vec<usize>],
    best: Option<Vec<usize>>,
    steps: usize,
}

impl Search<'_> {
    fn extend(&mut self, chosen: &mut Vec<usize>) {
        self.steps += 1;
        if self
            .best
            .as_ref()
            .is_some_and(|best| best.len() <= chosen.len() || self.steps > MOST_STEPS)
        {
            return;
        }
        let free = Vec::from_iter(
            self.catchers
                .iter()
                .filter(|inputs| !inputs.iter().any(|input| chosen.contains(input))),
        );
        let Some(hardest) = free.iter().min_by_key(|inputs| inputs.len()) else {
            self.best = Some(chosen.clone());
            return;
        };
        let mut inputs = hardest.to_vec();
        inputs.sort_by_key(|input| free.iter().filter(|others| !others.contains(input)).count());
        for input in inputs {
            chosen.push(input);
            self.extend(chosen);
            chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_beats_taking_the_input_that_catches_most() {
        // Input 0 catches four of the six, and then both others are still needed.
        let catchers = [vec![0, 1], vec![0, 1], vec![0, 2], vec![0, 2], vec![1, 3], vec![2, 4]];
        let mut chosen = fewest(&catchers);
        chosen.sort_unstable();
        assert_eq!(chosen, [1, 2]);
    }
}
