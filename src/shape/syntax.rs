//! What a shape says, once it is parsed.

use std::ops::Range;

use super::expression::{Expr, Int};

/// So that a set of fields fits in one integer.
pub const MOST_FIELDS: usize = 128;
pub const MOST_SUMS: usize = 5;

#[derive(Debug)]
pub struct Shape {
    pub(super) text: String,
    pub(super) block: Block,
    pub(super) fields: Vec<Field>,
    pub(super) sums: Vec<Sum>,
}

pub type Block = Vec<Item>;

#[derive(Debug)]
pub enum Item {
    Token(String),
    /// Each `usize` here is the position of a field.
    Number(usize),
    List {
        length: usize,
        element: usize,
        order: Order,
    },
    /// The letters are in order, each once.
    Word {
        length: usize,
        letters: Vec<char>,
    },
    Permutation {
        length: usize,
    },
    /// `rest` follows the two ends on each edge's line.
    Edges {
        graph: Box<Graph>,
        rest: Block,
    },
    Repeat {
        count: Expr,
        choices: Vec<Block>,
        span: Range<usize>,
    },
    LineEnd,
}

/// A number with bounds: one of the input, or the length of a list or a word.
#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    /// Of its whole item, in the shape's text.
    pub span: Range<usize>,
    pub bounds: [Expr; 2],
    /// The bounds as the shape has them.
    pub written: [String; 2],
    /// The bounds, and those that follow from the edges or the distinct numbers that it counts.
    pub feasible: [Expr; 2],
    pub places: u32,
    pub role: Role,
    /// What it adds to which of the sums, each time it occurs.
    pub terms: Vec<(usize, Expr)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Element,
    ListLength,
    WordLength,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Value,
    /// The size of the input depends on it.
    Count,
    /// It counts parts that have counts of their own, as the number of sub-tests does.
    OuterCount,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Order {
    pub is_distinct: bool,
    pub is_sorted: bool,
}

/// A tree is a connected one without a cycle.
#[derive(Debug)]
pub struct Graph {
    pub vertices: Expr,
    pub edges: Expr,
    pub rules: GraphRules,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GraphRules {
    /// Whichever way its edges point.
    pub is_connected: bool,
    pub is_directed: bool,
    pub is_acyclic: bool,
    /// It may have loops and repeated edges.
    pub is_multi: bool,
}

#[derive(Debug)]
pub struct Sum {
    /// Such as `sum(n)`.
    pub name: String,
    pub limit: Int,
    pub places: u32,
    pub span: Range<usize>,
}

impl Shape {
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Field {
    #[inline(always)]
    pub fn range(&self, values: &[Int]) -> [Int; 2] {
        [self.bounds[0].value(values), self.bounds[1].value(values)]
    }

    /// Whether earlier values settle it, as they do the length of `a[n]`.
    pub fn is_fixed(&self) -> bool {
        self.bounds[0] == self.bounds[1]
    }

    /// What a message calls it.
    pub fn subject(&self) -> String {
        match self.kind {
            Kind::Number | Kind::Element => self.name.clone(),
            Kind::ListLength | Kind::WordLength => format!("the length of {}", self.name),
        }
    }
}

impl Item {
    /// The field that gives the number of its elements or letters.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::List { length, .. }
            | Self::Word { length, .. }
            | Self::Permutation { length } => Some(*length),
            _ => None,
        }
    }

    /// The blocks of which each of its rows is one.
    pub fn choices(&self) -> &[Block] {
        match self {
            Self::Edges { rest, .. } => std::slice::from_ref(rest),
            Self::Repeat { choices, .. } => choices,
            _ => &[],
        }
    }

    /// Whether `test` holds for a field in it, at any depth.
    pub fn has_field(&self, test: &dyn Fn(usize) -> bool) -> bool {
        match self {
            Self::Number(field) => test(*field),
            Self::List { length, element, .. } => test(*length) || test(*element),
            _ => {
                self.length().is_some_and(test)
                    || self.choices().iter().flatten().any(|item| item.has_field(test))
            }
        }
    }
}
