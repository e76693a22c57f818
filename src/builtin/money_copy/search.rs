//! Finds a gaining loop within reach of a capital that can be raised as the search goes.
//!
//! This is Bellman-Ford on each holding's best *gain*, which does not depend on the capital, so
//! nothing is redone after a raise. The best routes form a tree. When a holding improves, its
//! subtree is taken apart, since all of it will improve too (Tarjan's subtree disassembly); if the
//! improvement came from inside that subtree, a gaining loop has just closed.
//!
//! Gains are sums along simple paths: at most 10⁴ trades of 10⁹, far inside `i64`.

use super::input::{Holding, Trade};
use super::queue::Queue;

/// A way to make money for ever: trades that lead to a loop, and one lap of it.
#[derive(Debug)]
pub struct Scheme {
    pub approach: Vec<Trade>,
    pub lap: Vec<Trade>,
}

impl Scheme {
    /// The gain after each trade of the approach and the first lap.
    pub fn running_gains(&self) -> impl Iterator<Item = i64> {
        self.approach.iter().chain(&self.lap).scan(0, |gain, trade| {
            *gain += i64::from(trade.gain);
            Some(*gain)
        })
    }

    /// The least capital that carries it out. Later laps start richer than the first.
    pub fn capital(&self) -> i64 {
        -self.running_gains().fold(0, i64::min)
    }
}

/// The trades, grouped by the holding that they take.
pub struct Offers {
    starts: Vec<u32>,
    trades: Vec<Trade>,
}

impl Offers {
    pub fn new(holdings: usize, trades: &[Trade]) -> Self {
        let mut starts = vec![0; holdings + 1];
        for trade in trades {
            starts[trade.gives as usize] += 1;
        }
        for holding in 1..=holdings {
            starts[holding] += starts[holding - 1];
        }
        let mut grouped = trades.to_vec();
        for &trade in trades {
            let start = &mut starts[trade.gives as usize];
            *start -= 1;
            grouped[*start as usize] = trade;
        }
        Self { starts, trades: grouped }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    /// Not affordable yet. Its gain is that of the best blocked trade into it, if there is one.
    OutOfReach,
    InTree,
    /// Reached, but about to improve.
    Detached,
}

#[derive(Clone, Copy)]
struct Label {
    gain: i64,
    /// The index in `Offers` of the trade that gave this gain.
    via: u32,
    /// The tree as a ring in preorder, where a subtree is a run of greater depths.
    depth: u32,
    next: Holding,
    previous: Holding,
    visits: u32,
    status: Status,
    is_queued: bool,
}

#[derive(Clone)]
pub struct Search<'a> {
    offers: &'a Offers,
    start: Holding,
    labels: Vec<Label>,
    /// Holdings whose trades are to be tried, the least visited first. A holding that keeps
    /// improving thus waits until what improves it has settled, and the bound of O(NM) still holds:
    /// the most visits can grow by only one before the next step of any best route is taken.
    queue: Queue,
    /// Holdings out of reach, by the capital that they need. A reached holding has a gain of at
    /// least minus the capital, so a blocked trade can matter only to one out of reach.
    blocked: Queue,
    /// How many trades have been tried.
    pub work: usize,
}

impl<'a> Search<'a> {
    pub fn new(offers: &'a Offers, start: Holding) -> Self {
        let unseen = Label {
            gain: i64::MIN,
            via: 0,
            depth: 0,
            next: start,
            previous: start,
            visits: 0,
            status: Status::OutOfReach,
            is_queued: false,
        };
        let mut labels = vec![unseen; offers.starts.len() - 1];
        labels[start as usize] = Label { gain: 0, status: Status::InTree, ..unseen };
        let mut queue = Queue::default();
        queue.push(0, start);
        Self { offers, start, labels, queue, blocked: Queue::default(), work: 0 }
    }

    /// The least capital that reaches something new.
    pub fn next_capital(&mut self) -> Option<i64> {
        while let Some((capital, holding)) = self.blocked.first() {
            if self.labels[holding as usize].status == Status::OutOfReach {
                return Some(capital.cast_signed());
            }
            self.blocked.pop();
        }
        None
    }

    /// Explores all that `capital` affords. After it returns a scheme, the search is spent.
    pub fn raise_to(&mut self, capital: i64) -> Option<Scheme> {
        while self.next_capital().is_some_and(|needed| needed <= capital)
            && let Some(holding) = self.blocked.pop()
        {
            self.attach(holding);
        }
        while let Some(holding) = self.queue.pop() {
            let label = &mut self.labels[holding as usize];
            label.is_queued = false;
            if label.status == Status::InTree
                && let Some(closing) = self.try_offers(holding, capital)
            {
                return Some(self.scheme_closed_by(closing));
            }
        }
        None
    }

    /// Tries every trade from `holding`, and returns the one that closes a gaining loop, if any.
    fn try_offers(&mut self, holding: Holding, capital: i64) -> Option<Trade> {
        let offers = self.offers;
        let indices = offers.starts[holding as usize]..offers.starts[holding as usize + 1];
        self.work += indices.len();
        self.labels[holding as usize].visits += 1;
        let gain_so_far = self.labels[holding as usize].gain;
        for via in indices {
            let trade = offers.trades[via as usize];
            let gain = gain_so_far + i64::from(trade.gain);
            let target = &self.labels[trade.gets as usize];
            if gain <= target.gain {
                continue;
            }
            if target.status == Status::InTree && self.detach_subtree(trade.gets, holding) {
                return Some(trade);
            }
            let target = &mut self.labels[trade.gets as usize];
            target.gain = gain;
            target.via = via;
            if gain >= -capital {
                self.attach(trade.gets);
            } else {
                self.blocked.push(gain.unsigned_abs(), trade.gets);
            }
        }
        None
    }

    fn trade_into(&self, holding: Holding) -> Trade {
        self.offers.trades[self.labels[holding as usize].via as usize]
    }

    /// Hangs `holding` under the one that it was reached from, and queues it.
    fn attach(&mut self, holding: Holding) {
        let parent = self.trade_into(holding).gives;
        let Label { depth, next, .. } = self.labels[parent as usize];
        self.labels[parent as usize].next = holding;
        self.labels[next as usize].previous = holding;
        let label = &mut self.labels[holding as usize];
        label.depth = depth + 1;
        label.previous = parent;
        label.next = next;
        label.status = Status::InTree;
        if !std::mem::replace(&mut label.is_queued, true) {
            self.queue.push(label.visits.into(), holding);
        }
    }

    /// Takes `top` and all below it out of the tree. Stops and says so if `wanted` is among them.
    fn detach_subtree(&mut self, top: Holding, wanted: Holding) -> bool {
        let Label { depth, previous, .. } = self.labels[top as usize];
        let mut holding = top;
        loop {
            if holding == wanted {
                return true;
            }
            self.labels[holding as usize].status = Status::Detached;
            holding = self.labels[holding as usize].next;
            if self.labels[holding as usize].depth <= depth {
                break;
            }
        }
        self.labels[previous as usize].next = holding;
        self.labels[holding as usize].previous = previous;
        false
    }

    fn scheme_closed_by(&self, closing: Trade) -> Scheme {
        let mut lap = self.route(closing.gets, closing.gives);
        lap.push(closing);
        Scheme { approach: self.route(self.start, closing.gets), lap }
    }

    /// The trades down the tree from `ancestor` to `holding`.
    fn route(&self, ancestor: Holding, mut holding: Holding) -> Vec<Trade> {
        let mut trades = Vec::new();
        while holding != ancestor {
            let trade = self.trade_into(holding);
            trades.push(trade);
            holding = trade.gives;
        }
        trades.reverse();
        trades
    }
}
