//! Rules of the form "all of these are live ⇒ this is live", and the worklist that runs them.

use std::collections::VecDeque;

/// A node of the index, or past those, a condition that the rules made up.
pub type Fact = usize;

pub struct Graph {
    /// For each fact, the rules that wait for it.
    watchers: Vec<Vec<usize>>,
    rules: Vec<Rule>,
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
    pub fn new(facts: usize) -> Graph {
        Graph {
            watchers: vec![Vec::new(); facts],
            rules: Vec::new(),
            roots: Vec::new(),
            forbidden: Vec::new(),
        }
    }

    pub fn fresh(&mut self) -> Fact {
        self.watchers.push(Vec::new());
        self.watchers.len() - 1
    }

    pub fn rule(&mut self, conditions: &[Fact], then: Fact) {
        conditions.iter().for_each(|&condition| self.watchers[condition].push(self.rules.len()));
        self.rules.push(Rule { missing: conditions.len(), then });
        self.roots.extend(conditions.is_empty().then_some(then));
    }

    pub fn edge(&mut self, from: Fact, to: Fact) {
        self.rule(&[from], to);
    }

    /// A fact that holds when any of these does.
    pub fn any(&mut self, facts: impl IntoIterator<Item = Fact>) -> Fact {
        let either = self.fresh();
        facts.into_iter().for_each(|fact| self.edge(fact, either));
        either
    }

    pub fn forbid(&mut self, fact: Fact) {
        self.forbidden.push(fact);
    }

    /// Breadth first, so that each reason is on a shortest chain.
    pub fn run(mut self) -> Vec<State> {
        let mut states = vec![State::Dead; self.watchers.len()];
        self.forbidden.iter().for_each(|&fact| states[fact] = State::Forbidden);
        let mut queue: VecDeque<_> = self.roots.iter().map(|&root| (root, State::Root)).collect();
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
        states
    }
}
