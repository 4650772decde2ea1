//! The scanner through its public interface.

mod cases;
mod compare;
mod languages;
mod limits;
mod modules;
mod narrowed;
mod properties;
mod reference;
mod waivers;
mod weakened;
