//! Checks and draws the edges of a graph. Vertices count from 0 here.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::{Expr, HUGE, Operator};
use super::syntax::GraphRules;
use crate::dice::Dice;

pub type Edge = [usize; 2];

/// A rule that a graph breaks, with the position of an edge that shows it.
pub type Breach = (Option<usize>, &'static str);

/// Which vertices are joined so far.
pub struct Components(Vec<usize>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Puts the first end's component under the second's. False if they were one already.
    pub fn join(&mut self, edge: Edge) -> bool {
        let [from, to] = edge.map(|end| self.root(end));
        self.0[from] = to;
        from != to
    }
}

impl GraphRules {
    fn is_forest(self) -> bool {
        self.is_acyclic && !self.is_directed
    }

    /// The fewest and the most edges that such a graph can have.
    pub fn edge_bounds(self, vertices: &Expr) -> [Expr; 2] {
        let others = vertices.clone().with(Operator::Subtract, Expr::Constant(1));
        let pairs = vertices.clone().with(Operator::Multiply, others.clone());
        let most = match self {
            _ if self.is_forest() => others.clone(),
            Self { is_multi: true, is_acyclic: true, .. } => {
                pairs.with(Operator::Multiply, Expr::Constant(HUGE))
            }
            Self { is_multi: true, .. } => {
                vertices.clone().with(Operator::Multiply, Expr::Constant(HUGE))
            }
            Self { is_directed: true, is_acyclic: false, .. } => pairs,
            _ => pairs.with(Operator::Divide, Expr::Constant(2)),
        };
        let fewest = if self.is_connected { others } else { Expr::Constant(0) };
        [fewest, most].map(|bound| bound.with(Operator::Max, Expr::Constant(0)))
    }

    /// What two edges share if they count as the same, in a graph of fewer than 2³² vertices.
    pub fn key(self, [from, to]: Edge) -> u64 {
        let [first, second] =
            if self.is_directed { [from, to] } else { [from.min(to), from.max(to)] };
        (first as u64) << 32 | second as u64
    }

    pub fn check(self, vertices: usize, edges: &[Edge]) -> Result<(), Breach> {
        let disconnected = Err((None, "the graph is not connected"));
        if self.is_connected && edges.len() + 1 < vertices {
            return disconnected;
        }
        if vertices > 2 * edges.len() + 1 {
            return self.check(2 * edges.len(), &renumbered(edges));
        }
        let first = |rule, is_wrong: &mut dyn FnMut(Edge) -> bool| {
            edges.iter().position(|&edge| is_wrong(edge)).map_or(Ok(()), |at| Err((Some(at), rule)))
        };
        if !self.is_multi || self.is_acyclic {
            first("an edge must join two different vertices", &mut |[from, to]| from == to)?;
        }
        if !self.is_multi && !self.is_forest() {
            let mut seen = FxHashSet::with_capacity_and_hasher(edges.len(), <_>::default());
            first("this edge is there twice", &mut |edge| !seen.insert(self.key(edge)))?;
        }
        if !self.is_connected && !self.is_acyclic {
            return Ok(());
        }
        let (mut components, mut count) = (Components::new(vertices), vertices);
        first("this edge closes a cycle", &mut |edge| {
            let joins = components.join(edge);
            count -= usize::from(joins);
            !joins && self.is_forest()
        })?;
        if self.is_acyclic && self.is_directed && has_directed_cycle(vertices, edges) {
            return Err((None, "the graph has a cycle"));
        }
        if self.is_connected && count > 1 { disconnected } else { Ok(()) }
    }

    /// `count` must be within [`Self::edge_bounds`].
    pub fn draw(self, vertices: usize, count: usize, dice: &mut Dice) -> Vec<Edge> {
        let mut edges = Vec::with_capacity(count);
        if self.is_connected || self.is_forest() || dice.one_in(2) {
            edges = tree(vertices, dice);
            if edges.len() > count {
                dice.shuffle(&mut edges);
                edges.truncate(count);
            }
        }
        let may_point_back = self.is_directed && !self.is_acyclic;
        let oriented = |[from, to]: Edge| {
            if may_point_back { [from, to] } else { [from.min(to), from.max(to)] }
        };
        let is_simple = !self.is_multi && edges.len() < count;
        let mut seen =
            FxHashSet::with_capacity_and_hasher(if is_simple { count } else { 0 }, <_>::default());
        seen.extend(edges.iter().filter(|_| is_simple).map(|&edge| self.key(edge)));
        // In a dense graph, most random pairs would be taken already.
        if is_simple && count * 4 > vertices.saturating_mul(vertices) {
            let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
            let mut free = Vec::from_iter(pairs.filter(|&edge| {
                edge[0] != edge[1] && oriented(edge) == edge && !seen.contains(&self.key(edge))
            }));
            dice.shuffle(&mut free);
            edges.extend(free.into_iter().take(count - edges.len()));
        }
        while edges.len() < count {
            let edge = oriented([(); 2].map(|()| dice.roll(0..=vertices - 1)));
            let is_allowed = edge[0] != edge[1] || (self.is_multi && !self.is_acyclic);
            edges.extend(
                (is_allowed && (self.is_multi || seen.insert(self.key(edge)))).then_some(edge),
            );
        }
        if !dice.one_in(3) {
            self.disguise(vertices, &mut edges, dice);
        }
        edges
    }

    /// Gives the vertices and the edges a random order.
    fn disguise(self, vertices: usize, edges: &mut [Edge], dice: &mut Dice) {
        let (labels, may_turn) =
            (dice.permutation(vertices), !self.is_directed || (!self.is_acyclic && self.is_multi));
        for edge in edges.iter_mut() {
            *edge = edge.map(|end| labels[end] - 1);
            if may_turn && dice.one_in(2) {
                edge.reverse();
            }
        }
        dice.shuffle(edges);
    }
}

/// A path, a star, a binary tree, a broom or a random tree. Each edge leads to a higher vertex.
fn tree(vertices: usize, dice: &mut Dice) -> Vec<Edge> {
    let form = dice.roll(0..=7);
    let parent = |child: usize| match form {
        0 | 1 => child - 1,
        2 => 0,
        3 => (child - 1) / 2,
        4 => (child - 1).min(vertices / 2),
        5 => dice.roll(child.saturating_sub(3)..=child - 1),
        _ => dice.roll(0..=child - 1),
    };
    (1..vertices).map(parent).zip(1..).map(Edge::from).collect()
}

/// The same graph, without the vertices that have no edge.
fn renumbered(edges: &[Edge]) -> Vec<Edge> {
    let mut numbers = FxHashMap::default();
    let mut number = |vertex| {
        let next = numbers.len();
        *numbers.entry(vertex).or_insert(next)
    };
    edges.iter().map(|edge| edge.map(&mut number)).collect()
}

fn has_directed_cycle(vertices: usize, edges: &[Edge]) -> bool {
    let (mut targets, mut incoming) = (vec![Vec::new(); vertices], vec![0_usize; vertices]);
    for &[from, to] in edges {
        targets[from].push(to);
        incoming[to] += 1;
    }
    let mut free = Vec::from_iter((0..vertices).filter(|&vertex| incoming[vertex] == 0));
    while let Some(vertex) = free.pop() {
        for &to in &targets[vertex] {
            incoming[to] -= 1;
            free.extend((incoming[to] == 0).then_some(to));
        }
    }
    incoming.iter().any(|&count| count > 0)
}
