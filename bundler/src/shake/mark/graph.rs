//! Rules of the form "all of these are live ⇒ this is live", and the worklist that runs them.

use std::collections::VecDeque;

use index_vec::{index_vec, IndexVec};

use crate::base::ids::id_type;
use crate::names::index::NodeId;

id_type! {
    /// A node of the index, or past those, a condition that the rules made up.
    pub struct Fact
}
id_type! { struct RuleId }

impl From<NodeId> for Fact {
    fn from(node: NodeId) -> Fact {
        Fact::new(node.index())
    }
}

pub type States = IndexVec<Fact, State>;

pub struct Graph {
    /// How many of the facts are nodes of the index. They come first.
    nodes: usize,
    /// For each fact, the rules that wait for it.
    watchers: IndexVec<Fact, Vec<RuleId>>,
    rules: IndexVec<RuleId, Rule>,
    roots: Vec<Fact>,
    forbidden: Vec<Fact>,
}

struct Rule {
    missing: usize,
    then: Fact,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Dead,
    Forbidden,
    Root,
    /// Live, and this was the last condition to be met.
    Because(Fact),
}

impl Graph {
    pub fn new(nodes: usize) -> Graph {
        Graph {
            nodes,
            watchers: index_vec![Vec::new(); nodes],
            rules: IndexVec::new(),
            roots: Vec::new(),
            forbidden: Vec::new(),
        }
    }

    pub fn fresh(&mut self) -> Fact {
        self.watchers.push(Vec::new())
    }

    pub fn rule(&mut self, conditions: &[Fact], then: impl Into<Fact>) {
        let then = then.into();
        let rule = self.rules.push(Rule { missing: conditions.len(), then });
        conditions.iter().for_each(|&condition| self.watchers[condition].push(rule));
        if conditions.is_empty() {
            self.roots.push(then);
        }
    }

    pub fn edge(&mut self, from: impl Into<Fact>, to: impl Into<Fact>) {
        self.rule(&[from.into()], to);
    }

    /// A fact that holds when any of these does.
    pub fn any(&mut self, facts: impl IntoIterator<Item = impl Into<Fact>>) -> Fact {
        let either = self.fresh();
        facts.into_iter().for_each(|fact| self.edge(fact, either));
        either
    }

    pub fn forbid(&mut self, fact: impl Into<Fact>) {
        self.forbidden.push(fact.into());
    }

    /// Finds the live facts.
    pub fn run(&mut self) -> States {
        let mut states: States = index_vec![State::Dead; self.watchers.len()];
        self.forbidden.iter().for_each(|&fact| states[fact] = State::Forbidden);
        let roots = std::mem::take(&mut self.roots);
        self.spread(&roots, &mut states);
        states
    }

    /// Makes `roots` live, and all that follows from them. It goes breadth first, so that each
    /// recorded reason is on a shortest chain.
    pub fn spread(&mut self, roots: &[Fact], states: &mut States) {
        let mut queue: VecDeque<_> = roots.iter().map(|&root| (root, State::Root)).collect();
        while let Some((fact, state)) = queue.pop_front() {
            if states[fact] != State::Dead {
                continue;
            }
            states[fact] = state;
            for &rule in &self.watchers[fact] {
                let rule = &mut self.rules[rule];
                rule.missing -= 1;
                queue.extend((rule.missing == 0).then_some((rule.then, State::Because(fact))));
            }
        }
    }

    /// Whether making `fact` live would make a dead node of the index live.
    pub fn would_revive_node(&self, fact: Fact, states: &States) -> bool {
        let mut rules = self.watchers[fact].iter().map(|&rule| &self.rules[rule]);
        let would_fire =
            |rule: &Rule| rule.missing == 1 && self.would_revive_node(rule.then, states);
        states[fact] == State::Dead && (fact.index() < self.nodes || rules.any(would_fire))
    }
}
