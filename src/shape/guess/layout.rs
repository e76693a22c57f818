//! Finds the simplest arrangement of lines that fits some inputs.

use std::ops::Range;

use crate::shape::expression::read_number;

/// On a line that no count describes.
const MOST_TOKENS: usize = 8;
const MOST_PARTS: usize = 7;
/// How many arrangements are looked at.
const MOST_STEPS: usize = 20_000;
const MOST_TAGS: usize = 10;

pub type Line<'a> = Vec<&'a str>;

/// One of the tokens before it, by its position among those that could be counts, and something to add.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Count(pub usize, pub i64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Tokens(usize),
    List(Count),
    /// This many tokens, the last of which counts those that follow.
    OwnCount(usize),
    /// Its first token says how many follow.
    Tagged,
}

/// One line, or as many as `count` says.
#[derive(Clone, Copy)]
pub struct Part {
    pub form: Form,
    pub count: Option<Count>,
}

#[derive(Clone)]
pub struct Layout {
    /// The first line counts sub-tests, each of which has the parts.
    pub has_sub_tests: bool,
    pub parts: Vec<Part>,
}

/// One input or one sub-test, as far as it has been read.
#[derive(Clone, Default)]
pub struct Test<'a> {
    /// From its own first line to the end of the input.
    pub lines: &'a [Line<'a>],
    /// The tokens that could be counts: those of its single lines with a fixed number of them.
    pub numbers: Vec<Option<i64>>,
    /// The lines of each part.
    pub parts: Vec<Range<usize>>,
}

pub fn whole_number(token: &str) -> Option<i64> {
    read_number(token.as_bytes(), 0)?.try_into().ok()
}

impl<'a> Test<'a> {
    fn end(&self) -> usize {
        self.parts.last().map_or(0, |part| part.end)
    }

    pub fn value(&self, Count(position, more): Count) -> Option<usize> {
        usize::try_from(self.numbers.get(position).copied()??.checked_add(more)?).ok()
    }

    fn with(mut self, Part { form, count }: Part) -> Option<Self> {
        let is_empty_list = matches!(form, Form::List(length) if self.value(length) == Some(0));
        let count_of_lines =
            if is_empty_list { 0 } else { count.map_or(Some(1), |count| self.value(count))? };
        let range = self.end()..self.end().checked_add(count_of_lines)?;
        let lines = self.lines.get(range.clone())?;
        let fits = |line: &Line<'_>| match form {
            Form::Tokens(length) => line.len() == length,
            Form::List(length) => Some(line.len()) == self.value(length),
            Form::OwnCount(first) => {
                line.len() >= first
                    && whole_number(line[first - 1]) == Some((line.len() - first) as i64)
            }
            Form::Tagged => line.len() <= MOST_TOKENS,
        };
        lines.iter().all(fits).then_some(())?;
        if let (Form::Tokens(_), None) = (form, count) {
            self.numbers.extend(lines[0].iter().map(|token| whole_number(token)));
        }
        self.parts.push(range);
        Some(self)
    }
}

impl Part {
    /// Of two layouts that fit, the one with the lower cost is more likely meant.
    fn cost(self) -> usize {
        let of_count = |Count(_, more)| if more == 0 { 0 } else { 4 };
        let of_form = match self.form {
            // Two rows of two are more often pairs than a square.
            Form::List(length) if self.count == Some(length) => 9 + 3 * of_count(length),
            Form::Tokens(length) => 4 + 2 * length,
            Form::List(length) => 5 + of_count(length) * if self.count.is_some() { 3 } else { 1 },
            Form::OwnCount(first) => 7 + 2 * first,
            Form::Tagged => 16,
        };
        of_form + self.count.map_or(0, |count| 1 + of_count(count))
    }
}

impl Layout {
    /// The tests in `inputs`, if all of them have this layout.
    pub fn tests_in<'a>(&self, inputs: &'a [Vec<Line<'a>>]) -> Option<Vec<Test<'a>>> {
        let mut tests = Vec::new();
        for input in inputs {
            let (count, mut lines) = self.sub_tests_in(input)?;
            for _ in 0..count.min(input.len()) {
                let test = self
                    .parts
                    .iter()
                    .try_fold(Test { lines, ..Test::default() }, |test, &part| test.with(part))?;
                lines = &lines[test.end()..];
                tests.push(test);
            }
            (lines.is_empty() && count <= input.len()).then_some(())?;
        }
        let is_sound = |(position, part): (usize, &Part)| {
            part.form != Form::Tagged || tags_in(&tests, position).is_some()
        };
        self.parts.iter().enumerate().all(is_sound).then_some(tests)
    }

    fn sub_tests_in<'a>(&self, input: &'a [Line<'a>]) -> Option<(usize, &'a [Line<'a>])> {
        match input.split_first()? {
            _ if !self.has_sub_tests => Some((1, input)),
            (first, rest) if first.len() == 1 => Some((
                usize::try_from(whole_number(first[0])?).ok().filter(|&count| count > 0)?,
                rest,
            )),
            _ => None,
        }
    }

    fn cost(&self) -> usize {
        9 * usize::from(self.has_sub_tests)
            + self.parts.iter().map(|part| part.cost()).sum::<usize>()
    }
}

/// The first tokens of the lines of a part, each with the length of its lines. `None` unless they are few and settle that length.
pub fn tags_in<'a>(tests: &[Test<'a>], part: usize) -> Option<Vec<(&'a str, usize)>> {
    let mut tags = Vec::<(&str, usize)>::new();
    for line in tests.iter().flat_map(|test| &test.lines[test.parts[part].clone()]) {
        match tags.iter().find(|(tag, _)| *tag == line[0]) {
            Some(&(_, length)) if length == line.len() => {}
            None if tags.len() < MOST_TAGS => tags.push((line[0], line.len())),
            _ => return None,
        }
    }
    tags.sort_unstable();
    Some(tags)
}

struct Search<'a> {
    inputs: &'a [Vec<Line<'a>>],
    steps: usize,
    best: Option<Layout>,
}

pub fn find(inputs: &[Vec<Line<'_>>]) -> Option<Layout> {
    let mut search = Search { inputs, steps: 0, best: None };
    for has_sub_tests in [false, true] {
        let mut layout = Layout { has_sub_tests, parts: Vec::new() };
        let first_test =
            |input| layout.sub_tests_in(input).map(|(_, lines)| Test { lines, ..Test::default() });
        if let Some(tests) =
            inputs.iter().map(|input| first_test(input)).collect::<Option<Vec<_>>>()
        {
            search.steps = 0;
            search.extend(&mut layout, &tests);
        }
    }
    // So many lines without a count are more likely a list that ends in some other way.
    search.best.filter(|layout| {
        layout
            .parts
            .iter()
            .filter(|part| matches!(part, Part { form: Form::Tokens(_), count: None }))
            .count()
            <= 4
    })
}

impl Search<'_> {
    /// Tries each part that could follow `layout`. `tests` are the first of each input.
    fn extend(&mut self, layout: &mut Layout, tests: &[Test<'_>]) {
        self.steps += 1 + self.inputs.iter().map(Vec::len).sum::<usize>() / 500;
        if self.steps > MOST_STEPS
            || self.best.as_ref().is_some_and(|best| best.cost() <= layout.cost())
        {
            return;
        }
        if !layout.parts.is_empty() && layout.tests_in(self.inputs).is_some() {
            self.best = Some(layout.clone());
            return;
        }
        let Some(next) = tests.iter().find_map(|test| test.lines.get(test.end())) else { return };
        let counts = || {
            [0, -1, 1].into_iter().flat_map(|more| {
                (0..tests[0].numbers.len()).map(move |position| Count(position, more))
            })
        };
        let is_unused = |count: &Count| {
            !layout.parts.iter().any(|part| {
                part.count.is_some_and(|own| own.0 == count.0)
                    || matches!(part.form, Form::List(own) if own.0 == count.0)
            })
        };
        let mut of_rows = Vec::from_iter(counts());
        of_rows.sort_by_key(|count| (count.1 != 0, !is_unused(count)));
        let tokens = (next.len() <= MOST_TOKENS).then_some(Form::Tokens(next.len()));
        let forms = counts().map(Form::List).chain(tokens).chain([
            Form::OwnCount(1),
            Form::OwnCount(2),
            Form::Tagged,
        ]);
        for form in forms.filter(|_| layout.parts.len() < MOST_PARTS).collect::<Vec<_>>() {
            for count in
                of_rows.iter().copied().map(Some).chain((form != Form::Tagged).then_some(None))
            {
                let part = Part { form, count };
                let Some(longer) =
                    tests.iter().map(|test| test.clone().with(part)).collect::<Option<Vec<_>>>()
                else {
                    continue;
                };
                if longer.iter().zip(tests).any(|(longer, test)| longer.end() > test.end()) {
                    layout.parts.push(part);
                    self.extend(layout, &longer);
                    layout.parts.pop();
                }
            }
        }
    }
}
