//! An input as a tree that follows its shape, and the way back to text.

use super::expression::{Int, write_number};
use super::graph::Edge;
use super::syntax::{Item, Shape};

/// One pass through a block: the whole input, one round of a `repeat`, or one edge.
#[derive(Clone, Default)]
pub struct Row {
    /// The position of its block among the alternatives.
    pub choice: usize,
    pub edge: Edge,
    /// One for each item of the block.
    pub values: Vec<Value>,
}

#[derive(Clone)]
pub enum Value {
    None,
    Number(Int),
    /// A word's letters are given by their positions in its set.
    List(Vec<Int>),
    Rows(Vec<Row>),
}

/// A text with single spaces between its tokens.
#[derive(Default)]
pub struct Text(pub Vec<u8>);

impl Text {
    #[inline(always)]
    pub fn number(&mut self, value: Int, places: u32) {
        write_number(&mut self.0, value, places);
        self.0.push(b' ');
    }

    pub fn token(&mut self, token: &str) {
        self.0.extend_from_slice(token.as_bytes());
        self.0.push(b' ');
    }

    pub fn edge(&mut self, edge: Edge) {
        edge.into_iter().for_each(|end| self.number(end as Int + 1, 0));
    }

    pub fn word(&mut self, letters: &[char], positions: &[Int]) {
        let last = letters.len() - 1;
        let word = positions
            .iter()
            .map(|&position| letters[usize::try_from(position).unwrap_or(0).min(last)]);
        match letters[last].is_ascii() {
            true => self.0.extend(word.map(|letter| letter as u8)),
            false => self.0.extend(String::from_iter(word).bytes()),
        }
        self.0.extend((!positions.is_empty()).then_some(b' '));
    }

    #[inline(always)]
    pub fn end_line(&mut self) {
        self.0.pop_if(|last| *last == b' ');
        self.0.push(b'\n');
    }
}

impl Row {
    /// How many numbers, letters and rows it holds. This is the size that shrinking lowers first.
    pub fn weight(&self) -> usize {
        let of_value = |value: &Value| match value {
            Value::None => 0,
            Value::Number(_) => 1,
            Value::List(list) => list.len(),
            Value::Rows(rows) => rows.iter().map(|row| 1 + row.weight()).sum(),
        };
        self.values.iter().map(of_value).sum()
    }
}

impl Shape {
    /// The text of an edited input. Each number is moved into its bounds, and what has grown too long is cut.
    /// `None` if something is too short. The text can still break a rule.
    pub(super) fn write(&self, input: &Row) -> Option<Vec<u8>> {
        let mut text = Text::default();
        self.write_row(&self.block, input, &mut vec![0; self.fields.len()], &mut text)?;
        Some(text.0)
    }

    fn write_row(
        &self,
        block: &[Item],
        row: &Row,
        values: &mut [Int],
        text: &mut Text,
    ) -> Option<()> {
        let within = |value: Int, [low, high]: [Int; 2]| value.min(high).max(low);
        for (item, value) in block.iter().zip(&row.values) {
            match (item, value) {
                (Item::Token(token), _) => text.token(token),
                (&Item::Number(field), &Value::Number(value)) => {
                    values[field] = within(value, self.fields[field].range(values));
                    text.number(values[field], self.fields[field].places);
                }
                (_, Value::List(list)) => {
                    let length = item.length()?;
                    values[length] = within(list.len() as Int, self.fields[length].range(values));
                    let list = list.get(..usize::try_from(values[length]).ok()?)?;
                    match item {
                        Item::Word { letters, .. } => text.word(letters, list),
                        Item::List { element, order, .. } => {
                            let (range, places) =
                                (self.fields[*element].range(values), self.fields[*element].places);
                            let mut list =
                                Vec::from_iter(list.iter().map(|&value| within(value, range)));
                            if order.is_sorted {
                                list.sort_unstable();
                            }
                            list.into_iter().for_each(|value| text.number(value, places));
                        }
                        _ => ranks(list).into_iter().for_each(|rank| text.number(rank, 0)),
                    }
                }
                (Item::Repeat { count, .. }, Value::Rows(rows)) => {
                    for row in rows.get(..usize::try_from(count.value(values)).ok()?)? {
                        self.write_row(&item.choices()[row.choice], row, values, text)?;
                    }
                }
                (Item::Edges { graph, rest }, Value::Rows(rows)) => {
                    for row in rows.get(..usize::try_from(graph.edges.value(values)).ok()?)? {
                        text.edge(row.edge);
                        self.write_row(rest, row, values, text)?;
                    }
                }
                _ => text.end_line(),
            }
        }
        Some(())
    }
}

/// For each of `values`, which are distinct, its place in their order, from 1.
fn ranks(values: &[Int]) -> Vec<Int> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    values.iter().map(|value| sorted.partition_point(|other| other <= value) as Int).collect()
}
