//! The shipped agents, rule, skills and plugin files agree with the hooks and with each other.

mod agents;
mod document;
mod plugin;
mod skills;
