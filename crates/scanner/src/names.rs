//! The names that a file binds itself, so that its own `fit` is no marker and its alias is one.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::tree::Node;

/// Bindings, by the node in which they hold.
#[derive(Default)]
pub struct Names<'a> {
    /// The full name that each stands for, or `None` for something of the file's own.
    bound: HashMap<&'a str, HashMap<usize, Option<String>>>,
}

impl<'a> Names<'a> {
    /// Inside `scope`, `name` is something that the file defines.
    pub fn define(&mut self, name: &'a str, scope: Node<'a>) {
        self.bound.entry(name).or_default().entry(scope.id()).or_insert(None);
    }

    /// Inside `scope`, `name` stands for the dotted name `target`.
    pub fn alias(&mut self, name: &'a str, target: impl Into<String>, scope: Node<'a>) {
        self.bound.entry(name).or_default().insert(scope.id(), Some(target.into()));
    }

    /// Whether the file binds `name` anywhere.
    pub fn binds(&self, name: &str) -> bool {
        self.bound.contains_key(name)
    }

    /// A dotted name as used at `at`, with an alias at its start written out. `None` when it
    /// starts with something that the file defines.
    pub fn resolve<'n>(&self, dotted: &'n str, at: Node<'a>) -> Option<Cow<'n, str>> {
        let (head, tail) = dotted.split_at(dotted.find('.').unwrap_or(dotted.len()));
        let binding = self
            .bound
            .get(head)
            .and_then(|scopes| at.upwards().find_map(|scope| scopes.get(&scope.id())));
        match binding {
            None => Some(Cow::Borrowed(dotted)),
            Some(target) => target.as_ref().map(|target| Cow::Owned(format!("{target}{tail}"))),
        }
    }
}
