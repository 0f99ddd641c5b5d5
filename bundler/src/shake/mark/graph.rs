//! Rules of the form "all of these are live ⇒ this is live", and the worklist that runs them.

use std::collections::VecDeque;

use index_vec::{index_vec, IndexVec};

use crate::base::ids::id_type;
use crate::names::index::NodeId;

id_type! {
    /// Something that is either live or dead. The first facts are the nodes of the index. The rest
    /// are helper conditions, such as "live code calls a method named `len`".
    pub struct Fact
}
id_type! { struct RuleId }

impl From<NodeId> for Fact {
    fn from(node: NodeId) -> Fact {
        Fact::new(node.index())
    }
}

/// The state of every fact after the rules have run.
pub type States = IndexVec<Fact, State>;

/// A set of facts and the rules between them.
pub struct Graph {
    /// How many of the facts are nodes of the index. They come first.
    nodes: usize,
    /// For each fact, the rules that have it as a condition.
    waiting_rules: IndexVec<Fact, Vec<RuleId>>,
    rules: IndexVec<RuleId, Rule>,
    /// The facts that are live unconditionally.
    roots: Vec<Fact>,
    forbidden: Vec<Fact>,
}

struct Rule {
    /// How many of the rule's conditions are not live yet.
    unmet: usize,
    /// The fact that becomes live once all the conditions are.
    then: Fact,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Dead,
    /// The fact stays dead, whatever the rules say.
    Forbidden,
    /// The fact is live unconditionally.
    Root,
    /// The fact is live by a rule, and the given fact was the last of that rule's conditions to
    /// hold.
    Because(Fact),
}

impl Graph {
    pub fn new(nodes: usize) -> Graph {
        Graph {
            nodes,
            waiting_rules: index_vec![Vec::new(); nodes],
            rules: IndexVec::new(),
            roots: Vec::new(),
            forbidden: Vec::new(),
        }
    }

    /// Adds a helper fact, which is dead until some rule makes it live.
    pub fn new_fact(&mut self) -> Fact {
        self.waiting_rules.push(Vec::new())
    }

    /// Adds the rule that `then` is live if all `conditions` are. With none, `then` is a root.
    pub fn rule(&mut self, conditions: &[Fact], then: impl Into<Fact>) {
        let then = then.into();
        let rule = self.rules.push(Rule { unmet: conditions.len(), then });
        conditions.iter().for_each(|&condition| self.waiting_rules[condition].push(rule));
        if conditions.is_empty() {
            self.roots.push(then);
        }
    }

    /// Adds the rule that `to` is live if `from` is.
    pub fn edge(&mut self, from: impl Into<Fact>, to: impl Into<Fact>) {
        self.rule(&[from.into()], to);
    }

    /// Adds and returns a fact that is live if any of `facts` is.
    pub fn any(&mut self, facts: impl IntoIterator<Item = impl Into<Fact>>) -> Fact {
        let either = self.new_fact();
        facts.into_iter().for_each(|fact| self.edge(fact, either));
        either
    }

    /// Keeps `fact` dead, whatever the rules say.
    pub fn forbid(&mut self, fact: impl Into<Fact>) {
        self.forbidden.push(fact.into());
    }

    /// Runs the rules from the roots, and returns the state of every fact. This uses up the rules'
    /// counters, so call it only once; `spread` can then continue from the result.
    pub fn run(&mut self) -> States {
        let mut states: States = index_vec![State::Dead; self.waiting_rules.len()];
        self.forbidden.iter().for_each(|&fact| states[fact] = State::Forbidden);
        let roots = std::mem::take(&mut self.roots);
        self.spread(&roots, &mut states);
        states
    }

    /// Makes `roots` live, and all that follows from them. The search is breadth first, so that the
    /// chains of reasons which `--why` prints are as short as possible.
    pub fn spread(&mut self, roots: &[Fact], states: &mut States) {
        let mut queue: VecDeque<_> = roots.iter().map(|&root| (root, State::Root)).collect();
        while let Some((fact, state)) = queue.pop_front() {
            if states[fact] != State::Dead {
                continue;
            }
            states[fact] = state;
            for &rule in &self.waiting_rules[fact] {
                let rule = &mut self.rules[rule];
                rule.unmet -= 1;
                queue.extend((rule.unmet == 0).then_some((rule.then, State::Because(fact))));
            }
        }
    }

    /// Returns whether making `fact` live would make a dead node of the index live.
    pub fn would_revive_node(&self, fact: Fact, states: &States) -> bool {
        let mut rules = self.waiting_rules[fact].iter().map(|&rule| &self.rules[rule]);
        let would_fire = |rule: &Rule| rule.unmet == 1 && self.would_revive_node(rule.then, states);
        states[fact] == State::Dead && (fact.index() < self.nodes || rules.any(would_fire))
    }
}
