mod bugs;

use proptest::prelude::*;

use super::{Purpose, Reach, Reply, Shape, Size, guess};

/// Together they use all of the language.
const SHAPES: [&str; 20] = [
    "t:1..100\nrepeat t {\n n:2..2e5 q:1..2e5 # sizes\n a[n]:-1e9..1e9\n tree(n) w:1..9\n repeat q { 1 i:1..n x:0..9 | 2 l:1..n r:l..n }\n}\nsum(n) <= 2e5",
    "x:0.00..1.00 y:x..2.5 z:-1e-6..1e3",
    "n:0..50; a[n]:1..60 distinct; b[n]:-5..5 sorted; c[n]:1..n distinct sorted",
    "h:1..30 w:1..30; repeat h { s[w]:\"#.\" }; sum(h*w) <= 200",
    "s[0..9]:\"a-c가-나\\\"\"; k:0..s",
    "n:1..99; perm(n); perm(2*n)",
    "n:1..40 m:0..1000; graph(n, m)",
    "n:2..40 m:1..60; graph(n, m) connected w:1..9",
    "n:1..40 m:0..99; graph(n, m) directed acyclic",
    "n:1..40 m:0..99; graph(n, m) acyclic",
    "n:1..9 m:0..99; graph(n, m) directed multi connected",
    "n:1..9 m:0..99; graph(n, m) directed; graph(n, min(m, n - 1)) multi acyclic",
    "q:1..50; repeat q { \"add\" x:1..2^63-1 | \"pop\" | -1 y:0..2^64-1 }",
    "n:1..100; k:50..n; a[k]:1..max(k, 60) distinct",
    "n:1..30; repeat n { k:0..9 a[k]:1..n }; sum(k) <= 40",
    "n:1..30; a[n]:1..1000; sum(a) <= 500",
    "t:1..20; repeat t { s[1..50]:\"01\" }; sum(s) <= 60",
    "n:2..30; p[n-1]:1..n; a[1..5]:0..(n+1)/2",
    "m:0..50 n:1..20; graph(n, m) connected",
    "repeat 3 { n:1..5; repeat n { a:0..1; b:a..3 } }; 0 0",
];

fn shape(text: &str) -> Shape {
    Shape::parse(text).unwrap_or_else(|mistake| panic!("{text}: {}", mistake.rule))
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_shape_accepts_all_that_it_generates_or_shrinks(at in 0..SHAPES.len(), seed: u64, size in 1..30_u64) {
        let shape = shape(SHAPES[at]);
        let size = if size > 25 && at > 0 { Size::Full } else { Size::UpTo(size) };
        let mut inputs = vec![shape.generate(seed, size).unwrap()];
        shape.shrink(&inputs[0].clone(), &mut |input| {
            inputs.push(input.to_vec());
            [Reply::Fails, Reply::Passes, Reply::Stop][if inputs.len() > 20 { 2 } else { inputs.len() % 3 % 2 }]
        });
        for input in inputs {
            let broken = shape.validate(&input).err().map(|mistake| mistake.rule);
            prop_assert_eq!(broken, None, "{}", String::from_utf8_lossy(&input));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn a_damaged_shape_is_refused_or_works(
        at in 1..SHAPES.len(),
        edits in prop::collection::vec((0..200_usize, 0..4_usize, "[-+*/^(){}|;:,\"\n\\[\\]0-9nmke가 .]{0,2}|1e30|repeat n |\\.\\."), 1..4),
    ) {
        let mut text = Vec::from_iter(SHAPES[at].chars());
        for (start, length, new) in edits {
            let start = start % (text.len() + 1);
            text.splice(start..text.len().min(start + length), new.chars());
        }
        let text = String::from_iter(text);
        match Shape::parse(&text) {
            Err(mistake) => prop_assert!(text.get(mistake.span).is_some()),
            Ok(shape) => {
                let _ = shape.validate(b"3 2\n1 2\n2 3\n");
                if !text.contains('e') || text.contains("repeat") {
                    let _ = shape.check_as_generator();
                }
            }
        }
    }
}

#[test]
fn a_mistake_in_a_shape_is_pointed_at() {
    for (text, place, rule) in [
        ("n:1..9; a[m]:1..9", "m", "no number before this is called `m`"),
        ("n:9..1", "n:9..1", "no number is from 9 to 1"),
        ("n:1-9", "", "`..` must come here"),
        ("1..9", "1", "a range needs a name"),
        ("n:1..9; repeat n { x:1..2", "", "`}` must come here"),
        ("n:1..9; repeat n { x:1..2 }; y:1..x", "x", "known only inside"),
        ("a[3]:1..9; k:1..a", "a", "is a list"),
        ("x:0.5..9; a[x]:1..9", "x", "a count is a whole number"),
        ("a[3]:1..9 distinkt", "distinkt", "means nothing"),
        ("s[3]:\"z-a\"", "\"z-a\"", "rising ranges"),
        ("a[1..3]:1..9 k:1..2", "k", "must end its line"),
        ("n:1..9/0", "0", "divisor"),
        ("1 | 2", "|", "inside `repeat"),
        ("n:5..9; a[n]:1..3 distinct", "n:5..9", "distinct numbers that it counts"),
        ("n:1..3; graph(n, 9)", "graph(n, 9)", "cannot be met"),
        ("repeat 9 { n:5..9 }; sum(n) <= 40", "sum(n) <= 40", "is at least 45"),
        ("n:1..1e18; a[n]:1..2", "n:1..1e18", "too large"),
        ("repeat 1e9 { repeat 1e9 { 1 } }", "repeat 1e9 { repeat 1e9 { 1 } }", "too large"),
    ] {
        let mistake = Shape::parse(text).and_then(|shape| shape.check_as_generator()).unwrap_err();
        assert!(mistake.rule.contains(rule), "{text}: {}", mistake.rule);
        assert_eq!(&text[mistake.span], place, "{text}");
    }
}

#[test]
fn an_invalid_input_is_told_its_line_and_its_rule() {
    let (list, graph) = ("n:1..3; a[n]:-5..5", "n:1..4 m:0..9; graph(n, m)");
    for (text, input, line, rule) in [
        (list, "4\n1 2 3 4", 1, "n must be from 1 to 3, and is 4"),
        (list, "3\n1 2", 2, "the length of a must be 3, and is 2"),
        (list, "2\n1 2 3", 2, "the line should end"),
        (list, "2 1 2", 1, "the line should end"),
        (list, "1\n1\n\n1", 4, "the input should end"),
        (list, "1\n", 2, "the input ends before a"),
        (list, "1\n01", 2, "plain whole number"),
        (list, "1\n-0", 2, "plain whole number"),
        (list, "1\n1.0", 2, "plain whole number"),
        (list, "1\n18446744073709551617", 2, "from -5 to 5"),
        ("x:0.0..1.0", "0.25", 1, "at most 1 decimal place"),
        ("a[3]:1..9 distinct", "1 2 1", 1, "twice"),
        ("a[3]:1..9 sorted", "1 3 2", 1, "not sorted"),
        ("perm(3)", "1 3 3", 1, "twice"),
        ("s[2]:\"ac\"", "ab", 1, "cannot have this letter"),
        ("s[2]:\"a-c\"", "abc", 1, "must be 2, and is 3"),
        ("tree(4)", "1 2\n2 3\n3 1", 3, "closes a cycle"),
        (graph, "2 2\n1 2\n2 1", 3, "twice"),
        (graph, "2 1\n2 2", 2, "two different"),
        (graph, "2 1\n1 3", 2, "from 1 to 2"),
        ("graph(4, 3) connected", "1 2\n2 3\n1 3", 1, "not connected"),
        ("graph(1e15, 2) directed acyclic", "1 9\n9 1", 1, "has a cycle"),
        ("repeat 2 { n:1..9 }; sum(n) <= 9", "5\n5", 2, "sum(n) comes to 10"),
        ("repeat 2 { 1 x:1..9 | 2 }", "2\n1 0", 2, "x must be from 1 to 9"),
        ("repeat 2 { 1 x:1..9 | 2 }", "2\n3", 2, "an alternative"),
    ] {
        let mistake = shape(text)
            .validate(input.as_bytes())
            .err()
            .unwrap_or_else(|| panic!("{input} is valid"));
        assert!(mistake.rule.contains(rule), "{input}: {}", mistake.rule);
        assert_eq!(1 + input[..mistake.span.start].matches('\n').count(), line, "{input}");
    }
    for input in ["2\r\n1\t 2 \r\n\r\n", "\n2\n\n1 2", "2\r1 2\r"] {
        assert!(shape(list).validate(input.as_bytes()).is_ok(), "{input:?}");
    }
}

#[test]
fn a_search_starts_with_the_least_counts_and_ends_at_every_bound() {
    let shape = shape("t:1..10; repeat t { n:2..300 k:1..n; a[n]:-1e9..1e9 }; sum(n) <= 300");
    let inputs = Vec::from_iter(
        (0..200).map(|round| shape.generate(round, shape.size_at(round as f64 / 199.0)).unwrap()),
    );
    assert!(inputs[0].starts_with(b"1\n2 "));
    let reach_of = |inputs: &[Vec<u8>]| {
        inputs.iter().map(|input| shape.validate(input).unwrap()).fold(Reach::default(), Reach::and)
    };
    assert_eq!(shape.unreached(reach_of(&inputs)), [""; 0]);
    let unreached = shape.unreached(reach_of(&[b"1\n2 2\n5 1000000000".to_vec()]));
    assert_eq!(unreached, ["t = 10", "n = 300", "k = 1", "a = -1e9", "sum(n) = 300"]);
}

#[test]
fn the_layout_and_the_ranges_are_guessed() {
    for (samples, guessed) in [
        (&["3\n1 5 37"][..], Some("n:1..10; a[n]:1..100")),
        (&["12 -7"], Some("a:1..100 b:-10..10")),
        (&["2\n3\n7 8 9\n2\n0 5"], Some("t:1..10; repeat t { n:1..10; a[n]:0..10 }")),
        (&["4\n1 2 70\n2 3 5\n2 4 9"], Some("n:2..10; tree(n) a:1..100")),
        (&["4 5\n1 2\n3 2\n3 4\n4 1\n1 3"], Some("n:1..10 m:1..10; graph(n, m) connected")),
        (&["2 3\n#..\n.#."], Some("n:1..10 m:1..10; repeat n { a[m]:\"#.\" }")),
        (&["4\n0110", "3\n101"], Some("n:1..10; a[n]:\"01\"")),
        (&["hello", "abc"], Some("a[1..10]:\"a-z\"")),
        (
            &["3 2\n5 6 7\n1 2\n2 2"],
            Some("n:1..10 m:1..10; a[n]:1..10; repeat m { b:1..n c:b..n }"),
        ),
        (&["3\npush 50\npop\npush 7"], Some("n:1..10; repeat n { \"pop\" | \"push\" a:1..100 }")),
        (&["5\n1 2 3 4 5"], Some("n:1..10; a[n]:1..n")),
        (&["7 7\n9 9\n8 8\n9 8\n6 7\n0 0"], None),
        (&["1 2", "1 2 3"], None),
    ] {
        let inputs = Vec::from_iter(samples.iter().map(|sample| sample.as_bytes()));
        assert_eq!(guess(&inputs, Purpose::Generating).as_ref().map(Shape::text), guessed);
    }
}

#[test]
fn a_count_reaches_the_most_that_the_rest_of_the_shape_allows() {
    for (text, start) in [
        ("n:1..200; a[n]:1..100 distinct", "100\n"),
        ("n:1..90 k:1..200; a[k]:1..n distinct", "90 90\n"),
        ("n:1..999 k:1..50; a[n]:1..k distinct", "50 50\n"),
        ("n:1..999 m:1..999; a[n+m]:1..50 distinct", "49 1\n"),
        ("n:1..999; k:n..50; a[n]:1..9", "50\n50\n"),
        ("n:1..999 m:0..50; graph(n, m) connected", "51 50\n"),
    ] {
        assert!(
            shape(text).generate(1, Size::Full).unwrap().starts_with(start.as_bytes()),
            "{text}"
        );
    }
}
