//! Draws a valid input. A seed and a size give the same one on every machine.

use std::ops::Range;

use super::budget::{Amount, largest_fitting};
use super::expression::{Expr, Int, number_text};
use super::graph::Edge;
use super::lexer::Parsed;
use super::size::{LARGEST_COUNT, Size};
use super::style::{Style, arrange, repeat_parts, spread};
use super::syntax::{Field, Graph, Item, Kind, Order, Role, Shape};
use super::value::Text;
use crate::dice::Dice;
use crate::text::{Mistake, show};

/// Counts that multiply are lowered to stay within this many tokens, or within eight for each unit of the largest count.
const USUAL_TOKENS: Int = 4_000_000;
/// A row that cannot be completed is drawn anew this often, before the row around it is.
const TRIES_FOR_A_ROW: usize = 60;
/// What all the failed rows of an input may cost: one each, and one for each 1,000 bytes.
const FUEL: usize = 20_000;

struct Generator<'a> {
    shape: &'a Shape,
    dice: Dice,
    size: Size,
    styles: Vec<Style>,
    values: Vec<Int>,
    used: Amount,
    text: Text,
    /// How many tries at the present rows have failed.
    failures: usize,
    fuel: usize,
}

/// The part of the shape that could not be met, and why.
type Drawn<T = ()> = Result<T, (Range<usize>, &'static str)>;

impl Shape {
    /// Fails if the shape cannot be met, or is too large to generate.
    pub fn check_as_generator(&self) -> Parsed<()> {
        let too_large = |span: Range<usize>, subject: String| {
            let most = show::grouped(LARGEST_COUNT as usize);
            Err(Mistake::new(
                span,
                format!("the shape is too large to generate: {subject} more than {most}"),
            ))
        };
        if let Some((_, field)) = self.largest_count().filter(|(count, _)| *count > LARGEST_COUNT) {
            return too_large(
                field.span.clone(),
                format!("{} is a count, and can be", field.subject()),
            );
        }
        let least = self.least(&self.block, &mut vec![0; self.fields.len()]);
        match least.excess_over(self.ceiling(LARGEST_COUNT)) {
            Some(Amount::TOKENS) => too_large(
                0..self.text.trim_end().len(),
                "the number of tokens in its smallest input is".to_owned(),
            ),
            Some(index) => {
                let sum = &self.sums[index];
                let rule = format!(
                    "the shape cannot be met: {} is at least {}",
                    sum.name,
                    number_text(least.0[index], sum.places)
                );
                Err(Mistake::new(sum.span.clone(), rule))
            }
            None => self.generate(1, Size::UpTo(1)).map(drop),
        }
    }

    pub fn generate(&self, seed: u64, size: Size) -> Parsed<Vec<u8>> {
        let (mut dice, mut values) = (Dice::new(seed, 0), vec![0; self.fields.len()]);
        let reach = match size {
            Size::UpTo(size) => Int::from(size).min(LARGEST_COUNT),
            Size::Full => LARGEST_COUNT,
        };
        let common = Style::draw(reach, &mut dice);
        // Words match each other and themselves only if they have few letters.
        let of_letters = dice.pick(&[
            Style::Small(1),
            Style::Small(1),
            Style::Small(1),
            Style::Small(2),
            Style::Uniform,
            common,
        ]);
        let is_a_bound = |at: usize| self.fields.iter().any(|other| other.feasible[1].uses(at));
        let style = |(at, field): (usize, &Field)| match field
            .bounds
            .iter()
            .any(|bound| !matches!(bound, Expr::Constant(_)))
        {
            _ if field.kind == Kind::WordLength => of_letters,
            _ if is_a_bound(at) && (size == Size::Full || reach > 50 && dice.one_in(2)) => {
                Style::Highest
            }
            // It is likely an index, whose whole range is small when the input is.
            true if !dice.one_in(4) => dice.pick(&[
                Style::Uniform,
                Style::Uniform,
                Style::Uniform,
                Style::Mixed,
                Style::Extreme,
            ]),
            _ if dice.one_in(2) => common,
            _ => Style::draw(reach, &mut dice),
        };
        let styles = self.fields.iter().enumerate().map(style).collect();
        let largest = self.largest_count().map_or(0, |(count, _)| count);
        let most = if reach >= largest {
            USUAL_TOKENS.max(8 * largest)
        } else {
            60 * reach + reach.min(100).pow(2)
        };
        let least = self.least(&self.block, &mut values).0[Amount::TOKENS];
        let ceiling = self.ceiling((2 * least + most).min(8 * LARGEST_COUNT));
        let (used, text) = Default::default();
        let mut generator = Generator {
            shape: self,
            dice,
            size,
            styles,
            values,
            used,
            text,
            failures: 0,
            fuel: FUEL,
        };
        match generator.row(std::slice::from_ref(&self.block), ceiling, usize::MAX) {
            Ok(()) => Ok(generator.text.0),
            Err((span, why)) => Err(Mistake::new(span, format!("the shape cannot be met: {why}"))),
        }
    }
}

impl Generator<'_> {
    /// One of `choices`. What has been drawn so far and this row together stay within `ceiling`.
    fn row(&mut self, choices: &[Vec<Item>], ceiling: Amount, tries: usize) -> Drawn {
        let (length, used, failures) = (self.text.0.len(), self.used, self.failures);
        loop {
            let block =
                &choices[if choices.len() > 1 { self.dice.roll(0..=choices.len() - 1) } else { 0 }];
            let drawn = (0..block.len())
                .try_for_each(|at| self.item(&block[at], &block[at + 1..], &ceiling));
            if drawn.is_ok() {
                self.fuel += 4 * (self.failures - failures).min(TRIES_FOR_A_ROW);
                self.failures = failures;
                return drawn;
            }
            self.fuel = self.fuel.saturating_sub(1 + (self.text.0.len() - length) / 1000);
            self.text.0.truncate(length);
            (self.used, self.failures) = (used, self.failures + 1);
            if self.fuel == 0 || self.failures - failures >= tries {
                self.failures = failures;
                return drawn;
            }
        }
    }

    /// `rest` is what follows it in its block.
    #[inline(always)]
    fn item(&mut self, item: &Item, rest: &[Item], ceiling: &Amount) -> Drawn {
        match item {
            Item::Token(token) => self.text.token(token),
            Item::LineEnd => self.text.end_line(),
            &Item::Number(position) => {
                let value = self.field(position, item, rest, ceiling)?;
                self.text.number(value, self.shape.fields[position].places);
            }
            Item::Repeat { count, span, .. } => {
                let count = usize::try_from(count.value(&self.values))
                    .map_err(|_| (span.clone(), "this count is negative"))?;
                self.rows(item, count, &[], rest, ceiling)?;
            }
            Item::Edges { graph, .. } => {
                let edges = self.edges(graph)?;
                self.rows(item, edges.len(), &edges, rest, ceiling)?;
            }
            &(Item::List { length, .. }
            | Item::Word { length, .. }
            | Item::Permutation { length }) => {
                let count = self.field(length, item, rest, ceiling)?;
                let count = usize::try_from(count).map_err(|_| {
                    (self.shape.fields[length].span.clone(), "this length is negative")
                })?;
                self.sequence(item, count, rest, ceiling)?;
            }
        }
        Ok(())
    }

    /// Draws the number or the length of `item`.
    #[inline(always)]
    fn field(
        &mut self,
        position: usize,
        item: &Item,
        rest: &[Item],
        ceiling: &Amount,
    ) -> Drawn<Int> {
        let field = &self.shape.fields[position];
        let range = [field.feasible[0].value(&self.values), field.feasible[1].value(&self.values)];
        if range[0] > range[1] {
            let is_plain = field.feasible == field.bounds;
            return Err((
                field.span.clone(),
                if is_plain {
                    "no number fits here"
                } else {
                    "no number here suits the edges or the distinct numbers that it counts"
                },
            ));
        }
        let value = match field.role {
            Role::Value if field.terms.is_empty() => {
                self.style_of(position).pick(range, &mut self.dice)
            }
            _ => self.budgeted(position, range, item, rest, ceiling)?,
        };
        self.values[position] = value;
        Ok(value)
    }

    fn style_of(&self, field: usize) -> Style {
        if self.failures > 0 { Style::Mixed } else { self.styles[field] }
    }

    /// A value that leaves enough of each sum and of the size for all that must follow.
    fn budgeted(
        &mut self,
        position: usize,
        [low, high]: [Int; 2],
        item: &Item,
        rest: &[Item],
        ceiling: &Amount,
    ) -> Drawn<Int> {
        let (shape, field) = (self.shape, &self.shape.fields[position]);
        let wanted = match field.role {
            Role::Value => self.style_of(position).pick([low, high], &mut self.dice),
            role => self.count([low, high], role),
        };
        let can_go_on = |value| {
            self.values[position] = value;
            shape.can_be_met(rest, &mut self.values)
        };
        let wanted = largest_fitting([low, wanted], can_go_on).unwrap_or(wanted);
        let fits = |value| {
            let own = shape.least_of(item, Some(value), &mut self.values);
            (self.used + own + shape.least(rest, &mut self.values)).excess_over(*ceiling).is_none()
        };
        let fitting = largest_fitting([low, wanted], fits)
            .ok_or((field.span.clone(), "this leaves too little for the rest of the input"))?;
        self.values[position] = fitting;
        field.terms.iter().for_each(|(sum, term)| self.used.0[*sum] += term.value(&self.values));
        self.used.0[Amount::TOKENS] += if field.kind == Kind::Number { 1 } else { fitting };
        Ok(fitting)
    }

    fn count(&mut self, [low, high]: [Int; 2], role: Role) -> Int {
        let top = match self.size {
            // After failures, a larger count may be what the shape needs.
            Size::UpTo(size) => {
                high.min(low - 1 + (Int::from(size) << (self.failures / 4).min(40)))
            }
            Size::Full => high,
        };
        match (self.dice.roll(0..=5), role) {
            _ if (2..20).contains(&self.failures) => self.dice.between(low, top),
            _ if self.failures > 1 => Style::Mixed.pick([low, top], &mut self.dice),
            (0..=2, Role::OuterCount) => low.max(1).min(top),
            _ if self.size == Size::Full => top,
            (0..=3, _) => top,
            _ => self.dice.between(low, top),
        }
    }

    /// `edges` has one for each row, or is empty.
    fn rows(
        &mut self,
        item: &Item,
        count: usize,
        edges: &[Edge],
        rest: &[Item],
        ceiling: &Amount,
    ) -> Drawn {
        let shape = self.shape;
        let is_budgeted = item.has_field(&|at| {
            shape.fields[at].role != Role::Value || !shape.fields[at].terms.is_empty()
        });
        let (least, room) = (
            shape.least_row(item, &mut self.values),
            *ceiling - shape.least(rest, &mut self.values),
        );
        // Otherwise the first rows may take all that there is.
        let shares_evenly = self.dice.one_in(2) && self.size != Size::Full;
        let mut ceiling = room;
        for at in 0..count {
            if is_budgeted {
                let later = (count - at - 1) as Int;
                ceiling = match shares_evenly {
                    true => self.used + (room - self.used).divided_by(later + 1).max(least),
                    false => room - least.times(later),
                };
            }
            edges.get(at).into_iter().for_each(|&edge| self.text.edge(edge));
            self.row(item.choices(), ceiling, TRIES_FOR_A_ROW)?;
        }
        self.used.0[Amount::TOKENS] +=
            if is_budgeted { 0 } else { least.0[Amount::TOKENS] * count as Int };
        Ok(())
    }

    fn edges(&mut self, graph: &Graph) -> Drawn<Vec<Edge>> {
        let [vertices, count] =
            [&graph.vertices, &graph.edges].map(|count| count.value(&self.values));
        let [fewest, most] =
            graph.rules.edge_bounds(&Expr::Constant(vertices)).map(|bound| bound.value(&[]));
        if !(fewest..=most).contains(&count) || !(0..=8 * LARGEST_COUNT).contains(&vertices) {
            return Err((graph.span.clone(), "no such graph has that many vertices and edges"));
        }
        Ok(graph.rules.draw(vertices as usize, count as usize, &mut self.dice))
    }

    /// The elements or the letters of `item`.
    fn sequence(&mut self, item: &Item, count: usize, rest: &[Item], ceiling: &Amount) -> Drawn {
        match item {
            &Item::List { element, order, .. } => {
                let places = self.shape.fields[element].places;
                self.list(element, order, count, rest, ceiling)?
                    .into_iter()
                    .for_each(|value| self.text.number(value, places));
            }
            Item::Word { length, letters } => {
                let mut word =
                    self.numbers(self.styles[*length], [0, letters.len() as Int - 1], count);
                repeat_parts(&mut word, &mut self.dice);
                self.text.word(letters, &word);
            }
            _ => {
                let mut list = Vec::from_iter(
                    self.dice.permutation(count).into_iter().map(|value| value as Int),
                );
                arrange(&mut list, &mut self.dice);
                list.into_iter().for_each(|value| self.text.number(value, 0));
            }
        }
        Ok(())
    }

    fn numbers(&mut self, style: Style, range: [Int; 2], count: usize) -> Vec<Int> {
        (0..count).map(|_| style.pick(range, &mut self.dice)).collect()
    }

    fn list(
        &mut self,
        element: usize,
        order: Order,
        count: usize,
        rest: &[Item],
        ceiling: &Amount,
    ) -> Drawn<Vec<Int>> {
        let field = &self.shape.fields[element];
        let range @ [low, high] = field.range(&self.values);
        if count == 0 {
            return Ok(Vec::new());
        }
        if high - low + 1 < if order.is_distinct { count as Int } else { 1 } {
            return Err((field.span.clone(), "too few numbers fit here"));
        }
        let mut list = self.numbers(self.style_of(element), range, count);
        if !order.is_distinct {
            repeat_parts(&mut list, &mut self.dice);
        }
        let room = *ceiling - self.used - self.shape.least(rest, &mut self.values);
        let room = field.terms.iter().map(|(sum, _)| room.0[*sum]).min();
        if let Some(room) = room {
            let steps = if order.is_distinct { (count * (count - 1) / 2) as Int } else { 0 };
            let mut spare = (room - low.saturating_mul(count as Int) - steps).max(0);
            let most = if self.dice.one_in(2) { spare } else { spare / count as Int };
            for value in &mut list {
                *value = (*value).min(low + spare.min(most));
                spare -= *value - low;
            }
        }
        if order.is_distinct || order.is_sorted {
            list.sort_unstable();
        }
        if order.is_distinct {
            spread(&mut list, range);
        }
        if !order.is_sorted {
            if order.is_distinct {
                self.dice.shuffle(&mut list);
            }
            arrange(&mut list, &mut self.dice);
        }
        if let Some(room) = room {
            let total = list.iter().fold(0, |total: Int, &value| total.saturating_add(value));
            if total > room {
                return Err((field.span.clone(), "this list is too large for its sum"));
            }
            field.terms.iter().for_each(|(sum, _)| self.used.0[*sum] += total);
        }
        Ok(list)
    }
}
