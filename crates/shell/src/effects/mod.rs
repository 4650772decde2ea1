//! What known programs do with their arguments.

pub(crate) mod authored;
pub(crate) mod git;
mod inline;
pub(crate) mod reading;
mod sed;
pub(crate) mod writing;

pub(crate) use sed::delimited;
