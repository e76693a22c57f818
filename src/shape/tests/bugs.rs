//! Twenty bugs that contestants make. Each must be found, and shrunk to the size of its least failing input.
//!
//! The least inputs are worked out from the bugs. The comment on each says why nothing smaller fails.

use std::cmp::Reverse;

use crate::shape::{Reply, Shape};

type Lines = [Vec<i64>];

/// A shape, the least failing input, and whether the wrong and the right solution differ on an input.
type Bug = (&'static str, &'static str, fn(&Lines) -> bool);

const ARRAY: &str = "n:1..2e5; a[n]:-1e9..1e9";
const POSITIVE: &str = "n:1..2e5; a[n]:1..1e9";
const TREE: &str = "n:1..2e5; tree(n)";
const PERMUTATION: &str = "n:1..2e5; perm(n)";
const QUERIES: &str =
    "n:1..2e5 q:1..2e5; a[n]:0..1e9; repeat q { 1 i:1..n x:0..1e9 | 2 l:1..n r:l..n }";

fn ranges(list: &[i64]) -> impl Iterator<Item = &[i64]> {
    (1..=list.len()).flat_map(|length| list.windows(length))
}

/// From vertex `start`, by relaxing every edge in both directions this many times. An edge without a weight has 1.
fn distances(lines: &Lines, start: usize, rounds: usize) -> Vec<i64> {
    let mut best = vec![i64::MAX / 2; lines[0][0] as usize + 1];
    best[start] = 0;
    for edge in (0..rounds).flat_map(|_| &lines[1..]) {
        for (from, to) in [(edge[0], edge[1]), (edge[1], edge[0])] {
            best[to as usize] =
                best[to as usize].min(best[from as usize] + edge.get(2).unwrap_or(&1));
        }
    }
    best.split_off(1)
}

fn depths(lines: &Lines, start: usize) -> Vec<i64> {
    distances(lines, start, lines[0][0] as usize)
}

fn degrees(lines: &Lines) -> Vec<usize> {
    (1..=lines[0][0])
        .map(|vertex| lines[1..].iter().filter(|edge| edge[..2].contains(&vertex)).count())
        .collect()
}

fn diameter(lines: &Lines) -> Option<i64> {
    (1..=lines[0][0] as usize).flat_map(|start| depths(lines, start)).max()
}

fn cycle_lengths(list: &[i64]) -> Vec<i64> {
    let orbit = |start: i64| {
        std::iter::successors(Some(start), move |&at| {
            Some(list[at as usize - 1]).filter(|&next| next != start)
        })
    };
    (1..=list.len() as i64)
        .filter(|&start| orbit(start).min() == Some(start))
        .map(|start| orbit(start).count() as i64)
        .collect()
}

fn longest_chain(list: &[i64], may_follow: fn(i64, i64) -> bool) -> Option<usize> {
    let mut lengths = Vec::<usize>::new();
    for &value in list {
        let before = list.iter().zip(&lengths).filter(|&(&earlier, _)| may_follow(earlier, value));
        lengths.push(1 + before.map(|(_, &length)| length).max().unwrap_or(0));
    }
    lengths.into_iter().max()
}

/// Whether some query's sum is wrong, if an update adds to the sums what `change` says, given the first, the present and the new value.
fn has_wrong_sum(lines: &Lines, change: fn(i64, i64, i64) -> i64) -> bool {
    let (mut right, mut wrong) = (lines[1].clone(), lines[1].clone());
    lines[2..].iter().any(|query| {
        let at = query[1] as usize - 1;
        if query[0] == 1 {
            wrong[at] +=
                change(lines[1][at], std::mem::replace(&mut right[at], query[2]), query[2]);
        }
        let sum = |list: &[i64]| list[at..query[2] as usize].iter().sum::<i64>();
        query[0] == 2 && sum(&right) != sum(&wrong)
    })
}

const BUGS: [Bug; 20] = [
    // The best range sum starts at 0. No list is shorter.
    (ARRAY, "1\n-1", |lines| {
        let best = ranges(&lines[1]).map(|range| range.iter().sum::<i64>()).max().unwrap();
        best != best.max(0)
    }),
    // A sum in 32 bits. Two numbers reach only 2e9.
    (POSITIVE, "3\n1000000000 1000000000 1000000000", |lines| {
        i32::try_from(lines[1].iter().sum::<i64>()).is_err()
    }),
    // The longest rising subsequence allows equal neighbours, which takes two.
    (POSITIVE, "2\n1 1", |lines| {
        longest_chain(&lines[1], |a, b| a < b) != longest_chain(&lines[1], |a, b| a <= b)
    }),
    // Splitting into two equal heaps greedily. With up to four numbers that is the best split.
    ("n:1..12; a[n]:1..100", "5\n3 3 2 2 2", |lines| {
        let mut list = lines[1].clone();
        list.sort_by_key(|&value| Reverse(value));
        let gap = |signs: u32| {
            list.iter()
                .zip(0..)
                .map(|(value, at)| value * (i64::from(signs >> at & 1) * 2 - 1))
                .sum::<i64>()
                .abs()
        };
        (0..1 << list.len()).map(gap).min()
            != Some(list.iter().fold(0, |gap: i64, value| (gap - value).abs()))
    }),
    // The largest product of two takes the two largest numbers. With two there is no choice.
    ("n:2..2e5; a[n]:-1e9..1e9", "3\n-1 -1 0", |lines| {
        let mut list = lines[1].clone();
        list.sort_unstable();
        list[0] * list[1] > list[list.len() - 1] * list[list.len() - 2]
    }),
    // A binary search gives any position of the number, and not the first. Of two it looks at the first.
    ("n:1..2e5 x:1..1e9; a[n]:1..1e9 sorted", "3 1\n1 1 1", |lines| {
        let (list, wanted, mut low, mut end) = (&lines[1], lines[0][1], 0, lines[1].len());
        while low < end && list[(low + end - 1) / 2] != wanted {
            let middle = (low + end - 1) / 2;
            if list[middle] < wanted { low = middle + 1 } else { end = middle }
        }
        low < end && list.iter().position(|&value| value == wanted) != Some((low + end - 1) / 2)
    }),
    // The diameter is taken to be the depth below vertex 1, which must not be a leaf for that to fail.
    (TREE, "3\n1 2\n1 3", |lines| diameter(lines) != depths(lines, 1).into_iter().max()),
    // The diameter is taken to pass through vertex 1. Two branches of length 2 must beat one of them and the edge up to 1.
    (TREE, "6\n1 2\n2 3\n3 4\n2 5\n5 6", |lines| {
        let from_root = depths(lines, 1);
        let through_root = |start: usize| {
            let sums = depths(lines, start + 1).into_iter().zip(&from_root);
            sums.filter(|&(distance, depth)| distance == depth + from_root[start])
                .map(|(distance, _)| distance)
                .max()
        };
        diameter(lines) != (0..from_root.len()).filter_map(through_root).max()
    }),
    // Each vertex has room for two children, so the root and three more are needed.
    (TREE, "4\n1 2\n1 3\n1 4", |lines| {
        degrees(lines).iter().enumerate().any(|(at, &degree)| degree > 2 + usize::from(at > 0))
    }),
    // Depths are set in one pass over the edges, so one edge must come before the one that reaches it.
    (TREE, "3\n2 3\n1 2", |lines| distances(lines, 1, 1) != depths(lines, 1)),
    // The direct edge is taken to be a shortest path. A detour takes a triangle.
    ("n:2..1e5 m:1..2e5; graph(n, m) connected w:1..1e9", "3 3\n1 2 1\n2 3 1\n1 3 3", |lines| {
        let best = depths(lines, 1);
        lines[1..].iter().any(|edge| {
            edge[0].min(edge[1]) == 1 && best[edge[0].max(edge[1]) as usize - 1] != edge[2]
        })
    }),
    // A graph with n - 1 edges is taken to be a tree. The least that is not has a triangle and a vertex apart.
    ("n:1..1e5 m:0..2e5; graph(n, m)", "4 3\n1 2\n2 3\n1 3", |lines| {
        lines[0][1] == lines[0][0] - 1 && depths(lines, 1).iter().any(|&depth| depth > lines[0][0])
    }),
    // A matrix keeps the last of two parallel edges, and not the lighter.
    ("n:2..500 m:1..1e4; graph(n, m) directed multi w:1..1e6", "2 2\n1 2 1\n1 2 2", |lines| {
        let edges = &lines[1..];
        let parallel = |edge: &Vec<i64>| {
            Vec::from_iter(
                edges.iter().filter(|other| other[..2] == edge[..2]).map(|other| other[2]),
            )
        };
        edges
            .iter()
            .filter(|edge| edge[0] != edge[1])
            .map(parallel)
            .any(|weights| weights.last() != weights.iter().min())
    }),
    // The order of a permutation is taken to be its longest cycle, which 2 and 3 are the first not to divide.
    (PERMUTATION, "5\n2 1 4 5 3", |lines| {
        let lengths = cycle_lengths(&lines[1]);
        lengths.iter().any(|length| lengths.iter().max().unwrap() % length != 0)
    }),
    // The swaps that sort it are taken to be half of the misplaced numbers, rounded up. That holds up to a cycle of 3.
    (PERMUTATION, "4\n2 3 4 1", |lines| {
        let misplaced = lines[1].iter().zip(1..).filter(|&(&value, at)| value != at).count();
        lines[1].len() - cycle_lengths(&lines[1]).len() != misplaced.div_ceil(2)
    }),
    // Brackets are only counted, which is right for one.
    ("s[1..1e5]:\"()\"", ")(", |lines| {
        let depth_after = |length: usize| {
            lines[0][..length].iter().map(|&letter| if letter == 40 { 1 } else { -1 }).sum::<i64>()
        };
        depth_after(lines[0].len()) == 0
            && (0..lines[0].len()).any(|length| depth_after(length) < 0)
    }),
    // A search does not step back after a mismatch. A pattern of one letter needs no step back, and two equal words have no mismatch.
    ("s[1..1e5]:\"a-z\"; p[1..1e5]:\"a-z\"", "aab\nab", |lines| {
        let (text, pattern) = (&lines[0], &lines[1]);
        let step = |matched: usize, letter| {
            if pattern.get(matched).is_none_or(|next| next == letter) { matched + 1 } else { 0 }
        };
        text.windows(pattern.len()).any(|part| part == pattern)
            && text.iter().fold(0, step) < pattern.len()
    }),
    // An update adds its difference from the first value, so one place must be updated twice, and then asked for.
    (QUERIES, "1 3\n0\n1 1 1\n1 1 1\n2 1 1", |lines| {
        has_wrong_sum(lines, |first, _, new| new - first)
    }),
    // An update adds where it should assign, which one query after it shows.
    (QUERIES, "1 2\n1\n1 1 0\n2 1 1", |lines| has_wrong_sum(lines, |_, _, new| new)),
    // The set of seen numbers is not cleared between sub-tests, which takes two.
    ("t:1..1e4; repeat t { n:1..2e5; a[n]:1..1e9 }; sum(n) <= 2e5", "2\n1\n1\n1\n1", |lines| {
        let lists = Vec::from_iter(lines[2..].iter().step_by(2));
        (1..lists.len()).any(|at| {
            lists[..at].iter().any(|earlier| earlier.iter().any(|value| lists[at].contains(value)))
        })
    }),
];

/// A word becomes the codes of its letters.
fn numbers(input: &[u8]) -> Vec<Vec<i64>> {
    let of_token = |token: &str| {
        token.parse().map_or(token.bytes().map(i64::from).collect(), |number| vec![number])
    };
    str::from_utf8(input)
        .unwrap()
        .lines()
        .map(|line| line.split(' ').flat_map(of_token).collect())
        .collect()
}

/// As `stress` does it, from this first seed.
fn shrunk_failure(shape: &Shape, first_seed: u64, fails: fn(&Lines) -> bool) -> Option<Vec<u8>> {
    let draw = |round: u64| {
        shape.generate(first_seed + round, shape.size_at(round as f64 / 999.0)).unwrap()
    };
    let mut best = (0..700).map(draw).find(|input| fails(&numbers(input)))?;
    shape.shrink(&best.clone(), &mut |input| match fails(&numbers(input)) {
        true => {
            best = input.to_vec();
            Reply::Fails
        }
        false => Reply::Passes,
    });
    Some(best)
}

#[test]
fn every_bug_is_found_and_nearly_all_come_down_to_their_least_input() {
    for first_seed in [1, 1001] {
        let mut larger = Vec::new();
        for (position, (text, least, fails)) in BUGS.into_iter().enumerate() {
            let (shape, least) = (Shape::parse(text).unwrap(), least.as_bytes());
            assert!(shape.validate(least).is_ok() && fails(&numbers(least)), "bug {position}");
            let found = shrunk_failure(&shape, first_seed, fails)
                .unwrap_or_else(|| panic!("bug {position} is not found"));
            let [size, least_size] = [&found, least].map(|input| numbers(input).concat().len());
            assert!(
                size >= least_size,
                "bug {position} has a smaller input: {:?}",
                numbers(&found)
            );
            larger.extend((size > least_size).then(|| (position, numbers(&found))));
        }
        assert!(larger.is_empty(), "{larger:?}");
    }
}

#[test]
fn a_large_input_from_another_generator_comes_down_too() {
    for (position, (text, least, fails)) in BUGS.into_iter().enumerate() {
        let shape = Shape::parse(text).unwrap();
        let draw = |seed| shape.generate(seed, crate::shape::Size::UpTo(12)).unwrap();
        let mut best = (0..2000)
            .map(draw)
            .find(|input| fails(&numbers(input)))
            .unwrap_or_else(|| panic!("bug {position}"));
        shape.shrink(&best.clone(), &mut |input| {
            fails(&numbers(input))
                .then(|| best = input.to_vec())
                .map_or(Reply::Passes, |()| Reply::Fails)
        });
        assert_eq!(
            numbers(&best).concat().len(),
            numbers(least.as_bytes()).concat().len(),
            "bug {position}: {:?}",
            numbers(&best)
        );
    }
}
