//! Parses a bound or a count.

use std::ops::Range;

use super::Parser;
use crate::shape::expression::{Expr, Operator};
use crate::shape::lexer::{MOST_PLACES, Parsed, Token};
use crate::text::Mistake;

/// In one bound. This also limits how deep its parts nest.
const MOST_TOKENS: usize = 100;

#[derive(Clone)]
pub struct Term {
    pub expr: Expr,
    pub places: u32,
    pub span: Range<usize>,
}

/// The names that a term may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// The numbers and words before it, apart from those in a block that has ended.
    Visible,
    All,
}

#[derive(Clone, Copy)]
struct Scope {
    names: Names,
    /// The position of the term's first token.
    first: usize,
    is_in_brackets: bool,
}

impl Term {
    /// Both with the same number of places.
    pub fn aligned(terms: [Self; 2]) -> [Self; 2] {
        let places = terms[0].places.max(terms[1].places);
        terms.map(|term| match places - term.places {
            0 => term,
            more => Self {
                expr: term.expr.with(Operator::Multiply, Expr::Constant(10_i128.pow(more))),
                places,
                ..term
            },
        })
    }

    fn with(self, operator: Operator, right: Self) -> Parsed<Self> {
        let span = self.span.start..right.span.end;
        let (places, [left, right]) = match operator {
            Operator::Multiply if self.places + right.places <= MOST_PLACES => {
                (self.places + right.places, [self, right])
            }
            Operator::Divide if right.places == 0 && right.expr != Expr::Constant(0) => {
                (self.places, [self, right])
            }
            Operator::Power
                if self.places + right.places == 0
                    && !matches!(right.expr, Expr::Constant(..0)) =>
            {
                (0, [self, right])
            }
            Operator::Multiply => {
                return Err(Mistake::new(span, "this has too many decimal places"));
            }
            Operator::Divide => {
                return Err(Mistake::new(right.span, "a divisor is a whole number, and not 0"));
            }
            Operator::Power => {
                return Err(Mistake::new(
                    span,
                    "a power takes whole numbers, and no negative exponent",
                ));
            }
            _ => (self.places.max(right.places), Self::aligned([self, right])),
        };
        Ok(Self { expr: left.expr.with(operator, right.expr), places, span })
    }
}

impl Parser<'_> {
    pub(super) fn term(&mut self, names: Names) -> Parsed<Term> {
        self.added(Scope { names, first: self.next, is_in_brackets: false })
    }

    fn added(&mut self, scope: Scope) -> Parsed<Term> {
        let mut term = self.multiplied(scope)?;
        loop {
            let operator = match self.peek() {
                Token::Sign("+") => Operator::Add,
                Token::Sign("-") if scope.is_in_brackets || !self.is_at_negative_token() => {
                    Operator::Subtract
                }
                _ => return Ok(term),
            };
            self.next += 1;
            term = term.with(operator, self.multiplied(scope)?)?;
        }
    }

    /// `n -1` is a bound and then a token, unlike `n-1` and `n - 1`.
    fn is_at_negative_token(&self) -> bool {
        let (before, after) = (&self.text[..self.start()], &self.text[self.start() + 1..]);
        let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
        before.ends_with(' ')
            && rest.len() < after.len()
            && !rest.trim_start().starts_with([']', ')', ',', '.', '{'])
    }

    fn multiplied(&mut self, scope: Scope) -> Parsed<Term> {
        let mut term = self.signed(scope)?;
        while let Token::Sign(sign @ ("*" | "/")) = self.peek() {
            self.next += 1;
            term = term.with(
                if sign == "*" { Operator::Multiply } else { Operator::Divide },
                self.signed(scope)?,
            )?;
        }
        Ok(term)
    }

    fn signed(&mut self, scope: Scope) -> Parsed<Term> {
        let start = self.start();
        if self.next - scope.first > MOST_TOKENS {
            return Err(self.mistake("this bound is too long"));
        }
        if self.take("-") {
            let zero = Term { expr: Expr::Constant(0), places: 0, span: start..start };
            return zero.with(Operator::Subtract, self.signed(scope)?);
        }
        let base = self.operand(scope)?;
        if self.take("^") { base.with(Operator::Power, self.signed(scope)?) } else { Ok(base) }
    }

    fn operand(&mut self, scope: Scope) -> Parsed<Term> {
        let (start, inner) = (self.start(), Scope { is_in_brackets: true, ..scope });
        let (expr, places) = match self.peek() {
            Token::Number(value, places) => (Expr::Constant(value), places),
            Token::Name(name @ ("min" | "max")) if self.is_after_next(&["("]) => {
                self.next += 2;
                let mut term = self.added(inner)?;
                while self.take(",") {
                    term = term.with(
                        if name == "min" { Operator::Min } else { Operator::Max },
                        self.added(inner)?,
                    )?;
                }
                self.need(")")?;
                return Ok(Term { span: self.since(start), ..term });
            }
            Token::Name(name) => {
                let field = self.field_named(name, scope.names)?;
                (Expr::Field(field), self.fields[field].places)
            }
            Token::Sign("(") => {
                self.next += 1;
                let term = self.added(inner)?;
                self.need(")")?;
                return Ok(Term { span: self.since(start), ..term });
            }
            _ => return Err(self.expected("a number or a name")),
        };
        self.next += 1;
        Ok(Term { expr, places, span: self.since(start) })
    }
}
