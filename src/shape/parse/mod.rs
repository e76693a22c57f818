//! Parses a shape, and points at its first mistake.

mod arithmetic;

use std::ops::Range;

use super::expression::{Expr, Operator};
use super::lexer::{Parsed, Token, letters_in, tokens_of, unescaped};
use super::syntax::{
    Block, Field, Graph, GraphRules, Item, Kind, MOST_FIELDS, MOST_SUMS, Order, Role, Shape, Sum,
};
use crate::text::{Mistake, near_miss};
use arithmetic::{Names, Term};

const LONGEST_TEXT: usize = 16 << 10;
const DEEPEST_REPEAT: usize = 8;
const GRAPH_WORDS: [&str; 4] = ["connected", "directed", "acyclic", "multi"];
const ORDER_WORDS: [&str; 2] = ["distinct", "sorted"];

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    fields: Vec<Field>,
    sums: Vec<Sum>,
    /// The fields that a name can mean here, the latest last.
    visible: Vec<usize>,
    depth: usize,
}

impl Shape {
    pub fn parse(text: &str) -> Parsed<Self> {
        if text.len() > LONGEST_TEXT {
            return Err(Mistake::new(0..0, "a shape is at most 16 KiB long"));
        }
        let (fields, sums, visible) = Default::default();
        let mut parser =
            Parser { text, tokens: tokens_of(text)?, next: 0, fields, sums, visible, depth: 0 };
        let block = parser.block()?;
        match parser.peek() {
            Token::End if block.is_empty() => Err(parser.expected("an item such as `n:1..100`")),
            Token::End => {
                Ok(Self { text: text.to_owned(), block, fields: parser.fields, sums: parser.sums })
            }
            _ => Err(parser.mistake("this belongs inside `repeat N { … }`")),
        }
    }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0.clone()
    }

    fn is_after_next(&self, signs: &[&str]) -> bool {
        matches!(self.tokens.get(self.next + 1), Some((Token::Sign(sign), _)) if signs.contains(sign))
    }

    fn start(&self) -> usize {
        self.tokens[self.next].1.start
    }

    /// From `start` to the end of the last token that was taken.
    fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.next - 1].1.end
    }

    fn take(&mut self, sign: &'static str) -> bool {
        let is_next = self.peek() == Token::Sign(sign);
        self.next += usize::from(is_next);
        is_next
    }

    fn need(&mut self, sign: &'static str) -> Parsed<()> {
        self.take(sign).then_some(()).ok_or_else(|| self.expected(&format!("`{sign}`")))
    }

    fn mistake(&self, rule: impl Into<String>) -> Box<Mistake> {
        Mistake::new(self.tokens[self.next].1.clone(), rule)
    }

    fn expected(&self, what: &str) -> Box<Mistake> {
        self.mistake(format!("{what} must come here"))
    }

    /// Takes those of `words` that come next, and tells for each whether it did.
    fn words<const N: usize>(&mut self, words: [&str; N]) -> [bool; N] {
        let mut found = [false; N];
        while let Some(position) = words.iter().position(|word| self.peek() == Token::Name(word))
            && !self.is_after_next(&[":", "["])
        {
            (found[position], self.next) = (true, self.next + 1);
        }
        found
    }

    /// The lines up to a `|`, a `}` or the end.
    fn block(&mut self) -> Parsed<Block> {
        let (mut block, known) = (Vec::new(), self.visible.len());
        while !matches!(self.peek(), Token::End | Token::Sign("|" | "}")) {
            let line = self.line()?;
            let has_items = !line.is_empty();
            block.extend(line.into_iter().chain(has_items.then_some(Item::LineEnd)));
            match self.peek() {
                Token::Name("repeat") => block.push(self.repeat()?),
                Token::Name("tree" | "graph") => block.push(self.edges()?),
                Token::Name("sum") => self.sum()?,
                _ => _ = self.take(";") || self.take("\n"),
            }
        }
        self.visible.truncate(known);
        Ok(block)
    }

    /// The items up to whatever starts a new line.
    fn line(&mut self) -> Parsed<Block> {
        let mut items: Block = Vec::new();
        loop {
            match self.peek() {
                Token::End | Token::Sign(";" | "\n" | "|" | "}") => return Ok(items),
                Token::Name("repeat" | "tree" | "graph" | "sum")
                    if !self.is_after_next(&[":", "["]) =>
                {
                    return Ok(items);
                }
                _ => {}
            }
            let length = items.last().and_then(Item::length).map(|length| &self.fields[length]);
            let may_be_empty = |field: &Field| !matches!(field.bounds[0], Expr::Constant(1..));
            if let Some(open) = length.filter(|field| {
                !field.is_fixed() && (field.kind == Kind::ListLength || may_be_empty(field))
            }) {
                return Err(self.mistake(format!(
                    "nothing tells where {} ends, so it must end its line",
                    open.name
                )));
            }
            self.item(&mut items)?;
        }
    }

    fn item(&mut self, items: &mut Block) -> Parsed<()> {
        let start = self.start();
        match self.peek() {
            Token::Text(text) if !text.trim().is_empty() => {
                items.extend(
                    unescaped(text).split_whitespace().map(|word| Item::Token(word.to_owned())),
                );
                self.next += 1;
            }
            Token::Number(..) | Token::Sign("-") => {
                self.take("-");
                if !matches!(self.peek(), Token::Number(..)) || self.is_after_next(&[".."]) {
                    return Err(self.mistake("a range needs a name, as in `n:1..100`"));
                }
                self.next += 1;
                items.push(Item::Token(
                    self.text[self.since(start)].replace(char::is_whitespace, ""),
                ));
            }
            Token::Name("perm") if self.is_after_next(&["("]) => {
                self.next += 2;
                let length = self.length("perm", Kind::ListLength, ")")?;
                self.fields[length].span = self.since(start);
                items.push(Item::Permutation { length });
            }
            Token::Name(name) if self.is_after_next(&[":"]) => {
                self.next += 2;
                let field = self.range(name, Kind::Number, start)?;
                self.visible.push(field);
                items.push(Item::Number(field));
            }
            Token::Name(name) if self.is_after_next(&["["]) => items.push(self.list_or_word(name)?),
            Token::Name(name) => {
                let words = ["repeat", "perm", "tree", "graph", "sum"]
                    .into_iter()
                    .chain(GRAPH_WORDS)
                    .chain(ORDER_WORDS);
                let help = crate::text::closest(name, words)
                    .filter(|word| *word != name)
                    .map(|word| format!("did you mean `{word}`?"));
                let help = help.unwrap_or(format!(
                    "write `{name}:1..100` for a number, or `\"{name}\"` for that word"
                ));
                return Err(self.mistake(format!("`{name}` means nothing here")).with_help(help));
            }
            _ => return Err(self.expected("an item such as `n:1..100`")),
        }
        Ok(())
    }

    fn list_or_word(&mut self, name: &str) -> Parsed<Item> {
        let start = self.start();
        self.next += 2;
        let length = self.length(name, Kind::ListLength, "]")?;
        self.need(":").map_err(|mistake| {
            mistake.with_help(format!("write `{name}[n]:1..9` or `{name}[n]:\"a-z\"`"))
        })?;
        let item = if let Token::Text(text) = self.peek() {
            let is_set = |letters: &Vec<char>| {
                !letters.is_empty() && !letters.iter().any(|c| c.is_whitespace() || c.is_control())
            };
            let rule =
                "letters are given as in \"a-z#.\": at least one, with rising ranges and no space";
            let letters = letters_in(text).filter(is_set).ok_or_else(|| self.mistake(rule))?;
            self.next += 1;
            self.fields[length].kind = Kind::WordLength;
            self.visible.push(length);
            Item::Word { length, letters }
        } else {
            let element = self.range(name, Kind::Element, start)?;
            let [is_distinct, is_sorted] = self.words(ORDER_WORDS);
            self.fields[element].span = self.since(start);
            let [low, high] = self.fields[element].bounds.clone();
            let room = high.with(Operator::Subtract, low).with(Operator::Add, Expr::Constant(1));
            for count in [Expr::Field(length), self.fields[length].bounds[0].clone()]
                .iter()
                .filter(|_| is_distinct)
            {
                self.imply(count, [Expr::Constant(0), room.clone()]);
            }
            Item::List { length, element, order: Order { is_distinct, is_sorted } }
        };
        self.fields[length].span = self.since(start);
        Ok(item)
    }

    /// `N` or `LOW..HIGH`, and the bracket after it.
    fn length(&mut self, name: &str, kind: Kind, bracket: &'static str) -> Parsed<usize> {
        let (start, low) = (self.start(), self.count()?);
        let high = if self.take("..") { self.count()? } else { low.clone() };
        self.need(bracket)?;
        let field = self.add_field(name, kind, start, [low, high])?;
        self.fields[field].role = Role::Count;
        Ok(field)
    }

    fn range(&mut self, name: &str, kind: Kind, start: usize) -> Parsed<usize> {
        let low = self.term(Names::Visible)?;
        self.need("..")
            .map_err(|mistake| mistake.with_help("a range is written as `1..100`".to_owned()))?;
        let high = self.term(Names::Visible)?;
        self.add_field(name, kind, start, Term::aligned([low, high]))
    }

    fn add_field(
        &mut self,
        name: &str,
        kind: Kind,
        start: usize,
        terms: [Term; 2],
    ) -> Parsed<usize> {
        let (span, places) = (self.since(start), terms[0].places);
        let written = terms.each_ref().map(|term| self.text[term.span.clone()].to_owned());
        let bounds = terms.map(|term| term.expr);
        match bounds {
            [Expr::Constant(low), Expr::Constant(high)] if low > high => {
                return Err(Mistake::new(
                    span,
                    format!("no number is from {} to {}", written[0], written[1]),
                ));
            }
            _ if self.fields.len() == MOST_FIELDS => {
                return Err(Mistake::new(span, "the shape has too many items"));
            }
            _ => {}
        }
        let (name, feasible, role, terms) =
            (name.to_owned(), bounds.clone(), Role::Value, Vec::new());
        self.fields.push(Field {
            name,
            kind,
            span,
            bounds,
            written,
            feasible,
            places,
            role,
            terms,
        });
        Ok(self.fields.len() - 1)
    }

    /// A whole number on which the size of the input depends.
    fn count(&mut self) -> Parsed<Term> {
        let term = self.term(Names::Visible)?;
        if term.places > 0 || matches!(term.expr, Expr::Constant(..0)) {
            return Err(Mistake::new(term.span, "a count is a whole number, and not negative"));
        }
        self.promote(&term.expr, Role::Count);
        Ok(term)
    }

    /// Has `count` generated within these further bounds, if it is one free number and they are known by then.
    fn imply(&mut self, count: &Expr, [fewest, most]: [Expr; 2]) {
        if let &Expr::Field(count) = count
            && !self.fields[count].is_fixed()
            && [&fewest, &most].iter().flat_map(|bound| bound.fields()).all(|field| field < count)
        {
            let [low, high] = self.fields[count].feasible.clone();
            self.fields[count].feasible =
                [low.with(Operator::Max, fewest), high.with(Operator::Min, most)];
        }
    }

    fn promote(&mut self, count: &Expr, role: Role) {
        count
            .fields()
            .into_iter()
            .for_each(|field| self.fields[field].role = self.fields[field].role.max(role));
    }

    fn repeat(&mut self) -> Parsed<Item> {
        let (start, first_field) = (self.start(), self.fields.len());
        if self.depth == DEEPEST_REPEAT {
            return Err(self.mistake(format!("repeats nest at most {DEEPEST_REPEAT} deep")));
        }
        self.next += 1;
        let count = self.count()?.expr;
        let span = self.since(start);
        while self.take("\n") {}
        self.need("{")?;
        self.depth += 1;
        let mut choices = Vec::new();
        while choices.is_empty() || self.take("|") {
            let block = Some(self.block()?).filter(|block| !block.is_empty());
            choices.push(block.ok_or_else(|| self.expected("an item"))?);
        }
        self.depth -= 1;
        self.need("}")?;
        if self.fields[first_field..]
            .iter()
            .any(|field| field.kind == Kind::Number && field.role != Role::Value)
        {
            self.promote(&count, Role::OuterCount);
        }
        Ok(Item::Repeat { count, choices, span })
    }

    fn edges(&mut self) -> Parsed<Item> {
        let (start, is_tree) = (self.start(), self.peek() == Token::Name("tree"));
        self.next += 1;
        self.need("(")?;
        let vertices = self.count()?.expr;
        let edges = match is_tree {
            true => vertices.clone().with(Operator::Subtract, Expr::Constant(1)),
            false => self.need(",").and_then(|()| self.count())?.expr,
        };
        self.need(")")?;
        let [is_connected, is_directed, is_acyclic, is_multi] =
            if is_tree { [true, false, true, false] } else { self.words(GRAPH_WORDS) };
        let rules = GraphRules { is_connected, is_directed, is_acyclic, is_multi };
        self.imply(&edges, rules.edge_bounds(&vertices));
        let graph = Box::new(Graph { vertices, edges, rules, span: self.since(start) });
        let known = self.visible.len();
        let mut rest = self.line()?;
        self.visible.truncate(known);
        rest.push(Item::LineEnd);
        Ok(Item::Edges { graph, rest })
    }

    fn sum(&mut self) -> Parsed<()> {
        let (start, position) = (self.start(), self.sums.len());
        self.next += 1;
        self.need("(")?;
        let term = self.term(Names::All)?;
        self.need(")")?;
        let name = self.text[self.since(start)].to_owned();
        self.need("<=")?;
        let [term, limit] = Term::aligned([term, self.term(Names::All)?]);
        let span = self.since(start);
        let (Expr::Constant(most), Some(last)) = (limit.expr, term.expr.fields().into_iter().max())
        else {
            return Err(Mistake::new(span, "a sum is over names, and its bound is a number"));
        };
        let has_list =
            term.expr.fields().iter().any(|&field| self.fields[field].kind == Kind::Element);
        if position == MOST_SUMS || (has_list && term.expr != Expr::Field(last)) {
            return Err(Mistake::new(
                span,
                format!("there are at most {MOST_SUMS} sums, and a list is summed alone"),
            ));
        }
        let is_negative =
            |&field: &usize| matches!(self.fields[field].bounds[0], Expr::Constant(..0));
        if term.expr.fields().iter().any(is_negative) {
            return Err(Mistake::new(span, "a sum is over numbers that are not negative"));
        }
        // A bare name stands for every number of that name, as in the alternatives of a query.
        let (own_name, places) = (self.fields[last].name.clone(), self.fields[last].places);
        for (index, field) in self.fields.iter_mut().enumerate() {
            if term.expr != Expr::Field(last) {
                field.terms.extend((index == last).then(|| (position, term.expr.clone())));
            } else if field.name == own_name
                && field.places == places
                && field.kind != Kind::ListLength
            {
                field.terms.push((position, Expr::Field(index)));
            }
        }
        self.sums.push(Sum { name, limit: most, places: term.places, span });
        Ok(())
    }

    /// The field that the next token names.
    fn field_named(&self, name: &str, names: Names) -> Parsed<usize> {
        let all =
            (0..self.fields.len()).filter(|&field| self.fields[field].kind != Kind::ListLength);
        let known = if names == Names::All { all.clone().collect() } else { self.visible.clone() };
        let has_name = |&field: &usize| self.fields[field].name == name;
        known.iter().copied().rfind(has_name).ok_or_else(|| match all.clone().rfind(has_name) {
            Some(field) if self.fields[field].kind == Kind::Element => {
                self.mistake(format!("`{name}` is a list, and not one number"))
            }
            Some(_) => {
                self.mistake(format!("`{name}` is known only inside its own `repeat` or edge"))
            }
            None => {
                let help = (!known.is_empty())
                    .then(|| near_miss(name, known.iter().map(|&field| &*self.fields[field].name)));
                self.mistake(format!("no number before this is called `{name}`")).with_help(help)
            }
        })
    }
}
