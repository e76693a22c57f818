//! Guesses a shape from some inputs: first their layout, and then what stands in each place.

mod column;
mod layout;

use super::graph::Edge;
use super::syntax::{GraphRules, Shape};
use column::Column;
use layout::{Count, Form, Layout, Line, Part, Test, tags_in, whole_number};

const COUNT_NAMES: &str = "n m q k h w";
const OTHER_NAMES: &str = "a b c d e f g i j l o p r s u v x y z";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It assumes no rule that a few samples may follow by chance.
    Generating,
    /// It keeps every rule that the inputs follow, since a smaller one should too.
    Shrinking,
}

/// A shape that all of `inputs` have, and that can generate more.
pub fn guess(inputs: &[&[u8]], purpose: Purpose) -> Option<Shape> {
    let lines_of = |input| {
        let lines = str::from_utf8(input)
            .ok()?
            .split(['\n', '\r'])
            .map(|line| line.split_ascii_whitespace().collect());
        Some(Vec::from_iter(lines.filter(|line: &Line<'_>| !line.is_empty())))
    };
    let lines: Vec<_> = inputs.iter().copied().map(lines_of).collect::<Option<_>>()?;
    let layout = layout::find(&lines).filter(|_| !inputs.is_empty())?;
    let tests = layout.tests_in(&lines)?;
    let mut writer =
        Writer { layout: &layout, tests: &tests, purpose, known: Vec::new(), numbers: 0, names: 0 };
    let mut text = Vec::from_iter((0..layout.parts.len()).map(|part| writer.part(part))).join("; ");
    if layout.has_sub_tests {
        let counts = Column(lines.iter().map(|input| (input[0][0], &tests[0])).collect());
        text = format!("t:{}; repeat t {{ {text} }}", counts.range_of_count(1)?);
    }
    let shape = Shape::parse(&text).ok()?;
    let fits = inputs.iter().all(|input| shape.validate(input).is_ok())
        && shape.check_as_generator().is_ok();
    fits.then_some(shape)
}

/// Writes the text of a shape, from its first part to its last.
struct Writer<'a> {
    layout: &'a Layout,
    tests: &'a [Test<'a>],
    purpose: Purpose,
    known: Vec<(Count, String)>,
    /// How many tokens that could be counts have been written.
    numbers: usize,
    /// How many names other than those of counts are taken.
    names: usize,
}

type Lines<'a> = [(&'a Line<'a>, &'a Test<'a>)];

fn column<'a>(lines: &Lines<'a>, position: usize) -> Column<'a> {
    Column(lines.iter().map(|&(line, test)| (line[position], test)).collect())
}

fn nth_name(names: &str, position: usize, stem: &str) -> String {
    names.split(' ').nth(position).map_or(format!("{stem}{position}"), str::to_owned)
}

impl<'a> Writer<'a> {
    fn new_name(&mut self) -> String {
        self.names += 1;
        nth_name(OTHER_NAMES, self.names - 1, "x")
    }

    fn name_of(&self, Count(position, more): Count) -> String {
        let name =
            self.known.iter().find(|(count, _)| count.0 == position).map_or("", |(_, name)| name);
        if more == 0 { name.to_owned() } else { format!("{name}{more:+}") }
    }

    fn lines_of(&self, part: usize) -> Vec<(&'a Line<'a>, &'a Test<'a>)> {
        let of_test = |test: &'a Test<'a>| {
            test.lines[test.parts[part].clone()].iter().map(move |line| (line, test))
        };
        self.tests.iter().flat_map(of_test).collect()
    }

    fn part(&mut self, position: usize) -> String {
        let (Part { form, count }, lines) = (self.layout.parts[position], &self.lines_of(position));
        if let (Form::Tokens(length @ 2..), Some(count)) = (form, count)
            && let Some(graph) = self.graph(lines, count)
        {
            return format!("{graph} {}", self.tokens(lines, 2..length)).trim_end().to_owned();
        }
        let line = match form {
            Form::Tokens(length) if count.is_none() => self.header(lines, length, position),
            Form::Tokens(length) if !self.starts_with_tag(lines, position, length) => {
                self.tokens(lines, 0..length)
            }
            Form::List(length) => self.list(lines, 0, &self.name_of(length), Some(length)),
            Form::OwnCount(first) => {
                let (before, name) = (self.tokens(lines, 0..first - 1), self.new_name());
                let range = column(lines, first - 1).range_of_count(1).unwrap_or_default();
                format!("{before} {name}:{range} {}", self.list(lines, first, &name, None))
                    .trim_start()
                    .to_owned()
            }
            Form::Tokens(_) | Form::Tagged => {
                let choices = tags_in(self.tests, position).unwrap_or_default().into_iter().map(
                    |(tag, length)| {
                        let own = Vec::from_iter(
                            lines.iter().copied().filter(|(line, _)| line[0] == tag),
                        );
                        let tag = if whole_number(tag).is_some() {
                            tag.to_owned()
                        } else {
                            format!("{tag:?}")
                        };
                        format!("{tag} {}", self.tokens(&own, 1..length)).trim_end().to_owned()
                    },
                );
                Vec::from_iter(choices).join(" | ")
            }
        };
        count.map_or(line.clone(), |count| format!("repeat {} {{ {line} }}", self.name_of(count)))
    }

    /// Whether lines of one length are still queries of several kinds.
    fn starts_with_tag(&self, lines: &Lines<'a>, part: usize, length: usize) -> bool {
        let is_kind = |&(tag, _): &(&str, usize)| {
            whole_number(tag).is_none_or(|kind| (0..=2).contains(&kind) && length > 2)
        };
        let tags = tags_in(self.tests, part)
            .filter(|tags| tags.len() > 1 && tags.len() < lines.len() && tags.len() <= 5);
        length > 1 && tags.is_some_and(|tags| tags.iter().all(is_kind))
    }

    /// A single line, some of whose tokens may count what follows.
    fn header(&mut self, lines: &Lines<'a>, length: usize, part: usize) -> String {
        let items = (0..length).map(|position| {
            let (own, count) = (column(lines, position), Count(self.numbers, 0));
            self.numbers += 1;
            let uses = self.layout.parts.iter().flat_map(|part| {
                [part.count, if let Form::List(length) = part.form { Some(length) } else { None }]
            });
            let least_more =
                uses.flatten().filter(|used| used.0 == count.0).map(|used| used.1).min();
            let is_count = least_more.is_some() || self.is_size_of_later(count, part);
            match own
                .range_of_count(1 - i128::from(least_more.unwrap_or(0).min(0)))
                .filter(|_| is_count)
            {
                Some(range) => {
                    let name = nth_name(COUNT_NAMES, self.known.len(), "n");
                    self.known.push((count, name.clone()));
                    format!("{name}:{range}")
                }
                None => self.tokens(lines, position..position + 1),
            }
        });
        Vec::from_iter(items).join(" ")
    }

    /// Whether a number that counts no lines is the length of later words, or the number of vertices that later rows name.
    fn is_size_of_later(&self, count: Count, part: usize) -> bool {
        let known = [(count, String::new())];
        (part + 1..self.layout.parts.len()).any(|later| {
            let (lines, part) = (self.lines_of(later), self.layout.parts[later]);
            let are_indices = |position| column(&lines, position).counted_by(&known).is_some();
            match part.form {
                Form::Tokens(1) => {
                    column(&lines, 0).is_word(&known)
                        && column(&lines, 0).length_among(&known).is_some()
                }
                Form::Tokens(_) => {
                    count.0 == 0 && part.count.is_some() && are_indices(0) && are_indices(1)
                }
                Form::Tagged => count.0 == 0,
                Form::List(_) | Form::OwnCount(_) => false,
            }
        })
    }

    fn tokens(&mut self, lines: &Lines<'a>, positions: std::ops::Range<usize>) -> String {
        let (mut items, mut previous) = (Vec::new(), None::<(String, String, Vec<usize>)>);
        for own in positions.map(|position| column(lines, position)) {
            let name = self.new_name();
            let index = own.counted_by(&self.known).filter(|_| !own.is_word(&self.known));
            let index = index.map(|(count, high)| {
                (name.clone(), high.clone(), own.as_indices(*count).unwrap_or_default())
            });
            items.push(match (&previous, &index) {
                (Some((low, same, before)), Some((_, high, indices)))
                    if same == high
                        && before.iter().zip(indices).all(|(left, right)| left <= right) =>
                {
                    format!("{name}:{low}..{high}")
                }
                (_, Some((_, high, _))) => format!("{name}:1..{high}"),
                _ => match own.range().filter(|_| !own.is_word(&self.known)) {
                    Some(range) => format!("{name}:{range}"),
                    None => name + &own.word(&self.known),
                },
            });
            previous = index;
        }
        items.join(" ")
    }

    /// The tokens from `first` on. `count` is their number, if an earlier line has it.
    fn list(
        &mut self,
        lines: &Lines<'a>,
        first: usize,
        length: &str,
        count: Option<Count>,
    ) -> String {
        let own = Column(
            lines
                .iter()
                .flat_map(|&(line, test)| line[first..].iter().map(move |token| (*token, test)))
                .collect(),
        );
        let is_distinct = |(line, _): &(&Line<'_>, _)| {
            std::collections::HashSet::<_>::from_iter(line.iter()).len() == line.len()
        };
        let has_indices = count.is_some_and(|count| own.as_indices(count).is_some());
        if self.purpose == Purpose::Shrinking && has_indices && lines.iter().all(is_distinct) {
            return format!("perm({length})");
        }
        let range =
            own.counted_by(&self.known).map(|(_, high)| format!("1..{high}")).or(own.range());
        format!("{}[{length}]:{}", self.new_name(), range.unwrap_or_default())
    }

    /// As in `tree(n)`, if the rows start with the edges of a simple graph in each test.
    fn graph(&self, lines: &Lines<'a>, count: Count) -> Option<String> {
        let (vertices, name) = column(lines, 0).counted_by(&self.known)?;
        let [from, to] = [0, 1].map(|position| column(lines, position).as_indices(*vertices));
        let mut edges = from?.into_iter().zip(to?).map(Edge::from);
        let of_test = |test: &Test<'_>| {
            Some((test.value(*vertices)?, Vec::from_iter(edges.by_ref().take(test.value(count)?))))
        };
        let graphs: Vec<_> = self.tests.iter().map(of_test).collect::<Option<_>>()?;
        let all_obey = |rules: GraphRules| {
            graphs.iter().all(|(vertices, edges)| rules.check(*vertices, edges).is_ok())
        };
        let (simple, connected) =
            (GraphRules::default(), GraphRules { is_connected: true, ..GraphRules::default() });
        if count == Count(vertices.0, -1) && all_obey(connected) {
            return Some(format!("tree({name})"));
        }
        // Rows that follow a list, or whose pairs always rise, may as well be ranges.
        let has_list = self.layout.parts.iter().any(|part| matches!(part.form, Form::List(_)));
        let always_rise = graphs.iter().flat_map(|(_, edges)| edges).all(|[from, to]| from < to);
        let word = if all_obey(connected) { " connected" } else { "" };
        (count.0 != vertices.0 && all_obey(simple) && !(has_list && always_rise))
            .then(|| format!("graph({name}, {}){word}", self.name_of(count)))
    }
}
