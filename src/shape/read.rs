//! Validates an input. Its lines must be those of the shape, but blank lines and the kind and amount of space
//! are free.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::expression::{Int, number_text, read_number};
use super::lexer::Parsed;
use super::reach::Reach;
use super::syntax::{Block, Graph, Item, Order, Shape};
use super::value::{Row, Value};
use crate::text::{Mistake, show};

/// `KEEPS` says whether the values are gathered, or only checked.
struct Reader<'a, const KEEPS: bool> {
    shape: &'a Shape,
    input: &'a [u8],
    at: usize,
    /// No token of the present line has been taken yet, so blank lines may still be passed over.
    is_at_line_start: bool,
    values: Vec<Int>,
    reach: Reach,
}

impl Shape {
    pub const LARGEST_INPUT: u64 = 1 << 30;

    /// The bounds that `input` reaches, or the first rule that it breaks.
    pub fn validate(&self, input: &[u8]) -> Parsed<Reach> {
        if input.len() as u64 > Self::LARGEST_INPUT {
            return Err(Mistake::new(0..0, "a shape reads an input of at most 1 GiB"));
        }
        Reader::<false>::read(self, input).map(|(_, reach)| reach)
    }

    pub(super) fn read(&self, input: &[u8]) -> Option<Row> {
        Reader::<true>::read(self, input).ok().map(|(row, _)| row)
    }
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

impl<'a, const KEEPS: bool> Reader<'a, KEEPS> {
    fn read(shape: &'a Shape, input: &'a [u8]) -> Parsed<(Row, Reach)> {
        let (values, reach) = (vec![0; shape.fields.len()], Reach::default());
        let mut reader = Self { shape, input, at: 0, is_at_line_start: true, values, reach };
        let row = reader.row(&shape.block)?;
        match reader.token() {
            rest if rest.is_empty() => Ok((row, reader.reach)),
            rest => Err(Mistake::new(rest, "the input should end before this")),
        }
    }

    /// The next token of the line. It is empty at the line's end.
    #[inline(always)]
    fn token(&mut self) -> Range<usize> {
        let (input, mut start) = (self.input, self.at);
        while let Some(&byte) = input.get(start)
            && (byte == b' ' || byte == b'\t' || (self.is_at_line_start && is_line_end(byte)))
        {
            start += 1;
        }
        let mut end = start;
        while input.get(end).is_some_and(|byte| !matches!(byte, b' ' | b'\t' | b'\n' | b'\r')) {
            end += 1;
        }
        (self.at, self.is_at_line_start) = (end, false);
        start..end
    }

    /// Passes over spaces, and tells whether the line ends there.
    #[inline(always)]
    fn is_at_line_end(&mut self) -> bool {
        while matches!(self.input.get(self.at), Some(b' ' | b'\t')) {
            self.at += 1;
        }
        self.input.get(self.at).is_none_or(|&byte| is_line_end(byte))
    }

    /// `said` is the part of the shape that `token` goes against.
    #[cold]
    fn breach(&self, token: Range<usize>, rule: String, said: &Range<usize>) -> Box<Mistake> {
        Mistake::new(token, rule)
            .with_help(format!("the shape says `{}`", show::text(&self.shape.text[said.clone()])))
    }

    #[cold]
    fn unfit(
        &self,
        token: Range<usize>,
        subject: &str,
        wanted: &str,
        said: &Range<usize>,
    ) -> Box<Mistake> {
        let rule = match &self.input[token.clone()] {
            [] if self.input[token.start..].trim_ascii().is_empty() => {
                format!("the input ends before {subject}")
            }
            [] => format!("the line ends before {subject}"),
            found => format!("{subject} must be {wanted}, and not {}", show::quoted(found)),
        };
        self.breach(token, rule, said)
    }

    fn row(&mut self, block: &Block) -> Parsed<Row> {
        let mut row = Row::default();
        for item in block {
            match self.item(item)? {
                value if KEEPS => row.values.push(value),
                // It holds no memory, and dropping it would still cost a call.
                value => std::mem::forget(value),
            }
        }
        Ok(row)
    }

    #[inline(always)]
    fn item(&mut self, item: &Item) -> Parsed<Value> {
        Ok(match item {
            Item::Token(wanted) => {
                let token = self.token();
                if self.input[token.clone()] != *wanted.as_bytes() {
                    return Err(Mistake::new(
                        token,
                        format!("{} must come here", show::quoted(wanted.as_bytes())),
                    ));
                }
                Value::None
            }
            &Item::Number(field) => {
                Value::Number(self.number(field, self.shape.fields[field].range(&self.values))?.0)
            }
            &Item::List { length, element, order } => {
                Value::List(self.list(length, element, order)?)
            }
            Item::Word { length, letters } => Value::List(self.word(*length, letters)?),
            &Item::Permutation { length } => Value::List(self.permutation(length)?),
            Item::Edges { graph, rest } => Value::Rows(self.edges(graph, rest)?),
            Item::Repeat { count, choices, span } => {
                let count = self.count(count.value(&self.values), span)?;
                Value::Rows(self.repeat(count, choices, span)?)
            }
            Item::LineEnd => {
                if !self.is_at_line_start && !self.is_at_line_end() {
                    return Err(Mistake::new(self.token(), "the line should end before this"));
                }
                if !self.is_at_line_start || self.is_at_line_end() {
                    let rest = &self.input[self.at..];
                    self.at += if rest.starts_with(b"\r\n") { 2 } else { rest.len().min(1) };
                }
                self.is_at_line_start = true;
                Value::None
            }
        })
    }

    fn count(&self, count: Int, said: &Range<usize>) -> Parsed<usize> {
        let rule = || format!("this makes a count of {count}");
        usize::try_from(count)
            .map_err(|_| self.breach(self.at.saturating_sub(1)..self.at, rule(), said))
    }

    #[inline(always)]
    fn number(&mut self, position: usize, range: [Int; 2]) -> Parsed<(Int, Range<usize>)> {
        let (token, field) = (self.token(), &self.shape.fields[position]);
        let Some(value) = read_number(&self.input[token.clone()], field.places) else {
            let wanted = match field.places {
                0 => "a plain whole number".to_owned(),
                places => format!(
                    "a number with at most {}",
                    show::counted(places as usize, "decimal place")
                ),
            };
            return Err(self.unfit(token, &field.name, &wanted, &field.span));
        };
        self.set(position, value, range, &token).map(|()| (value, token))
    }

    /// Holds a value of a field to its bounds and its sums.
    #[inline(always)]
    fn set(
        &mut self,
        position: usize,
        value: Int,
        [low, high]: [Int; 2],
        token: &Range<usize>,
    ) -> Parsed<()> {
        let field = &self.shape.fields[position];
        if value <= low || value >= high {
            if value < low || value > high {
                let [value, low, high] =
                    [value, low, high].map(|number| number_text(number, field.places));
                let wanted = if low == high { low } else { format!("from {low} to {high}") };
                let rule = format!("{} must be {wanted}, and is {value}", field.subject());
                return Err(self.breach(token.clone(), rule, &field.span));
            }
            self.reach.bounds[0] |= u128::from(value == low) << position;
            self.reach.bounds[1] |= u128::from(value == high) << position;
        }
        self.values[position] = value;
        for (index, term) in &field.terms {
            let (total, sum) = (&mut self.reach.sums[*index], &self.shape.sums[*index]);
            *total = total.saturating_add(term.value(&self.values));
            if *total > sum.limit {
                let rule =
                    format!("{} comes to {} here", sum.name, number_text(*total, sum.places));
                return Err(self.breach(token.clone(), rule, &sum.span));
            }
        }
        Ok(())
    }

    /// Calls `element` until the list is as long as `length` says, or else to the end of the line.
    fn elements(
        &mut self,
        length: usize,
        mut element: impl FnMut(&mut Self) -> Parsed<Int>,
    ) -> Parsed<Vec<Int>> {
        let range = self.shape.fields[length].range(&self.values);
        let (mut list, mut count) = (Vec::new(), 0);
        while count < range[1] && !((count > 0 || range[0] <= 0) && self.is_at_line_end()) {
            let value = element(self)?;
            list.extend(KEEPS.then_some(value));
            count += 1;
        }
        self.set(length, count, range, &(self.at..self.at)).map(|()| list)
    }

    fn list(&mut self, length: usize, element: usize, order: Order) -> Parsed<Vec<Int>> {
        let field = &self.shape.fields[element];
        let (range, mut previous, mut seen) =
            (field.range(&self.values), Int::MIN, FxHashSet::default());
        self.elements(length, |reader| {
            let (value, token) = reader.number(element, range)?;
            let rule = match order {
                Order { is_sorted: true, .. } if value < previous => "is not sorted here",
                Order { is_sorted: true, is_distinct: true } if value == previous => {
                    "has this number twice"
                }
                Order { is_sorted: false, is_distinct: true } if !seen.insert(value) => {
                    "has this number twice"
                }
                _ => {
                    previous = value;
                    return Ok(value);
                }
            };
            Err(reader.breach(token, format!("{} {rule}", field.name), &field.span))
        })
    }

    /// A number from 1 to `most`, counted from 0.
    #[inline(always)]
    fn index(
        &mut self,
        most: Int,
        subject: &str,
        said: &Range<usize>,
    ) -> Parsed<(usize, Range<usize>)> {
        let token = self.token();
        let index =
            read_number(&self.input[token.clone()], 0).filter(|index| (1..=most).contains(index));
        match index.and_then(|index| usize::try_from(index - 1).ok()) {
            Some(index) => Ok((index, token)),
            None => Err(self.unfit(token, subject, &format!("from 1 to {most}"), said)),
        }
    }

    fn permutation(&mut self, length: usize) -> Parsed<Vec<Int>> {
        let field = &self.shape.fields[length];
        let most = field.range(&self.values)[1].clamp(0, self.input.len() as Int);
        let mut seen = vec![false; most as usize];
        let list = self.elements(length, |reader| {
            let (index, token) = reader.index(most, "a number of the permutation", &field.span)?;
            match std::mem::replace(&mut seen[index], true) {
                true => Err(reader.breach(
                    token,
                    "the permutation has this number twice".to_owned(),
                    &field.span,
                )),
                false => Ok(index as Int + 1),
            }
        })?;
        match seen[..self.values[length] as usize].iter().position(|&is_seen| !is_seen) {
            Some(index) => Err(self.breach(
                self.at..self.at,
                format!("the permutation lacks {}", index + 1),
                &field.span,
            )),
            None => Ok(list),
        }
    }

    fn word(&mut self, length: usize, letters: &[char]) -> Parsed<Vec<Int>> {
        let field = &self.shape.fields[length];
        let range = field.range(&self.values);
        let is_empty = range[1] <= 0 || (range[0] <= 0 && self.is_at_line_end());
        let token = if is_empty { self.at..self.at } else { self.token() };
        let is_run = letters[letters.len() - 1] as usize - letters[0] as usize + 1 == letters.len();
        let position_of = |letter: char| match is_run {
            true => Some((letter as usize).wrapping_sub(letters[0] as usize))
                .filter(|&at| at < letters.len()),
            false => letters.binary_search(&letter).ok(),
        };
        let word = str::from_utf8(&self.input[token.clone()])
            .ok()
            .filter(|word| is_empty || !word.is_empty());
        let word =
            word.ok_or_else(|| self.unfit(token.clone(), &field.name, "UTF-8", &field.span))?;
        let (mut positions, mut count) = (Vec::new(), 0_usize);
        for (offset, letter) in word.char_indices() {
            let Some(position) = position_of(letter) else {
                let (start, rule) =
                    (token.start + offset, format!("{} cannot have this letter", field.name));
                return Err(self.breach(start..start + letter.len_utf8(), rule, &field.span));
            };
            positions.extend(KEEPS.then_some(position as Int));
            count += 1;
        }
        self.set(length, count as Int, range, &token).map(|()| positions)
    }

    fn edges(&mut self, graph: &Graph, rest: &Block) -> Parsed<Vec<Row>> {
        let vertices = self.count(graph.vertices.value(&self.values), &graph.span)?;
        let count = self.count(graph.edges.value(&self.values), &graph.span)?;
        let room = count.min(self.input.len() / 4);
        let (start, mut rows, mut edges) = (self.at, Vec::new(), Vec::with_capacity(room));
        for _ in 0..count {
            let (from, _) = self.index(vertices as Int, "an end of an edge", &graph.span)?;
            let (to, _) = self.index(vertices as Int, "an end of an edge", &graph.span)?;
            let row = Row { edge: [from, to], ..self.row(rest)? };
            rows.extend(KEEPS.then_some(row));
            edges.push([from, to]);
        }
        let Err((edge, rule)) = graph.rules.check(vertices, &edges) else { return Ok(rows) };
        // Each edge has a line of its own.
        (self.at, self.is_at_line_start) = (start, true);
        for _ in 0..edge.unwrap_or(0) {
            while !self.token().is_empty() {}
            self.is_at_line_start = true;
        }
        let ends = self.token().start..self.token().end;
        Err(self.breach(ends, rule.to_owned(), &graph.span))
    }

    fn repeat(&mut self, count: usize, choices: &[Block], said: &Range<usize>) -> Parsed<Vec<Row>> {
        let mut rows = Vec::new();
        for _ in 0..count {
            let start = self.at;
            let row =
                if let [only] = choices { self.row(only)? } else { self.one_of(choices, said)? };
            rows.extend(KEEPS.then_some(row));
            // The other rounds would read nothing either, however many they are.
            if self.at == start {
                break;
            }
        }
        Ok(rows)
    }

    /// The first alternative that fits. If none does, the mistake is of the one that came furthest.
    fn one_of(&mut self, choices: &[Block], said: &Range<usize>) -> Parsed<Row> {
        let (start, reach, first) = (self.at, self.reach, self.token());
        let mut furthest: Option<Box<Mistake>> = None;
        for (choice, block) in choices.iter().enumerate() {
            if matches!(&block[0], Item::Token(token) if *token.as_bytes() != self.input[first.clone()])
            {
                continue;
            }
            (self.at, self.is_at_line_start) = (start, true);
            match self.row(block) {
                Ok(row) => return Ok(Row { choice, ..row }),
                Err(mistake) => {
                    furthest = furthest
                        .filter(|other| other.span.start >= mistake.span.start)
                        .or(Some(mistake))
                }
            }
            self.reach = reach;
        }
        Err(furthest.unwrap_or_else(|| {
            self.unfit(first, "the start of a line", "that of an alternative", said)
        }))
    }
}
