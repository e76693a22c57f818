//! Lowers a count, and takes out of the input what the count stood for.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::expression::{Expr, Int, Operator};
use super::graph::Components;
use super::syntax::{Field, Graph, Item, Role, Shape};
use super::value::{Row, Value};

/// Which neighbours take over from the positions or vertices that go. No one way suits every failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// Indices and vertices move to an earlier neighbour, and a permutation loses these positions.
    Backward,
    /// They move to a later one, and a permutation loses these values.
    Forward,
    /// Other numbers stay as far as they can, edges go with their vertices, and a permutation keeps its cycles.
    Plain,
}

pub struct Removal<'a> {
    pub shape: &'a Shape,
    /// The count's field.
    pub count: usize,
    /// From 0.
    pub positions: Range<usize>,
    pub manner: Manner,
}

impl Removal<'_> {
    /// `row` is one of `block`, and holds the count or lies after it.
    pub fn apply(&self, block: &[Item], row: &mut Row) {
        self.apply_with(block, row, &mut Vec::new());
    }

    /// Once a graph has lost vertices, `merged` has the new number of each.
    fn apply_with(&self, block: &[Item], row: &mut Row, merged: &mut Vec<usize>) {
        let fields = &self.shape.fields;
        let mut edge_counts = Vec::new();
        for (item, value) in block.iter().zip(&mut row.values) {
            match (item, value) {
                (&Item::Number(field), Value::Number(value)) if field == self.count => {
                    *value -= self.positions.len() as Int
                }
                (&Item::Number(field), Value::Number(value)) => {
                    self.renumber(&fields[field], value, merged)
                }
                (_, Value::List(list)) => {
                    let is_shorter = item.length().is_some_and(|length| {
                        length == self.count
                            || (fields[length].is_fixed()
                                && fields[length].bounds[0].uses(self.count))
                    });
                    match item {
                        Item::Permutation { .. } if is_shorter => self.shorten_permutation(list),
                        _ if is_shorter => self.shorten(list),
                        _ => {}
                    }
                    if let &Item::List { element, .. } = item {
                        list.iter_mut()
                            .for_each(|value| self.renumber(&fields[element], value, merged));
                    }
                }
                (_, Value::Rows(rows)) => {
                    match item {
                        Item::Edges { graph, .. } if graph.vertices.uses(self.count) => {
                            *merged = self.remove_vertices(graph, rows);
                            edge_counts.push((&graph.edges, rows.len()));
                        }
                        Item::Edges { graph, .. } if graph.edges.uses(self.count) => {
                            self.shorten(rows)
                        }
                        Item::Repeat { count, .. } if count.uses(self.count) => self.shorten(rows),
                        _ => {}
                    }
                    rows.iter_mut()
                        .for_each(|row| self.apply_with(&item.choices()[row.choice], row, merged));
                }
                _ => {}
            }
        }
        for (item, value) in block.iter().zip(&mut row.values) {
            let counts = |(count, _): &&(&Expr, usize)| matches!(item, &Item::Number(field) if field != self.count && **count == Expr::Field(field));
            edge_counts
                .iter()
                .filter(counts)
                .for_each(|&(_, count)| *value = Value::Number(count as Int));
        }
    }

    /// A list with one element for each gap, such as `n - 1` parents, loses its last ones if it must.
    fn shorten<T>(&self, list: &mut Vec<T>) {
        let end = self.positions.end.min(list.len());
        list.drain(end.saturating_sub(self.positions.len())..end);
    }

    fn shorten_permutation(&self, list: &mut Vec<Int>) {
        let goes = |value: Int| self.positions.contains(&(value as usize - 1));
        match self.manner {
            Manner::Forward => return list.retain(|&value| !goes(value)),
            Manner::Backward => {}
            Manner::Plain => {
                for at in (0..list.len()).filter(|at| !self.positions.contains(at)) {
                    while goes(list[at]) {
                        list[at] = list[list[at] as usize - 1];
                    }
                }
            }
        }
        self.shorten(list);
    }

    /// The new number of a position that stays.
    fn shifted(&self, position: usize) -> usize {
        position - self.positions.len().min(position.saturating_sub(self.positions.start))
    }

    /// Keeps a number that the count bounds pointing at the same thing.
    fn renumber(&self, field: &Field, value: &mut Int, merged: &[usize]) {
        if self.manner == Manner::Plain
            || field.role != Role::Value
            || !field.bounds[1].uses(self.count)
        {
            return;
        }
        let is_from_zero = matches!(field.bounds, [ref low, Expr::Binary(Operator::Subtract, _)] if *low != Expr::Constant(1));
        let first = Int::from(!is_from_zero);
        let Ok(position) = usize::try_from(*value - first) else { return };
        let steps_back = self.positions.contains(&position) && self.manner == Manner::Backward;
        let moved = merged
            .get(position)
            .copied()
            .unwrap_or(self.shifted(position).saturating_sub(steps_back.into()));
        *value = first + moved as Int;
    }

    /// Gives the new number of each vertex, as far as the edges have it.
    fn remove_vertices(&self, graph: &Graph, rows: &mut Vec<Row>) -> Vec<usize> {
        let vertices = rows.iter().flat_map(|row| row.edge).max().map_or(0, |last| last + 1);
        if vertices > 16 * rows.len() + (1 << 20) {
            return Vec::new();
        }
        let mut components = Components::new(vertices);
        let mut order = Vec::from_iter(0..rows.len());
        match self.manner {
            Manner::Backward => {}
            Manner::Forward => order.reverse(),
            Manner::Plain => order.clear(),
        }
        let mut contracted = vec![false; rows.len()];
        for at in order {
            let [from, to] = rows[at].edge.map(|end| components.root(end));
            let edge =
                [[from, to], [to, from]].into_iter().find(|edge| self.positions.contains(&edge[0]));
            contracted[at] = edge.is_some_and(|edge| components.join(edge));
        }
        let (mut seen, mut contracted) = (FxHashSet::default(), contracted.into_iter());
        rows.retain_mut(|row| {
            let ends = row.edge.map(|end| components.root(end));
            row.edge = ends.map(|end| self.shifted(end));
            let is_allowed =
                graph.rules.is_multi || (ends[0] != ends[1] && seen.insert(graph.rules.key(ends)));
            contracted.next() == Some(false)
                && is_allowed
                && !ends.iter().any(|end| self.positions.contains(end))
        });
        (0..vertices).map(|vertex| self.shifted(components.root(vertex))).collect()
    }
}
