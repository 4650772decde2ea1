//! The scanner through its public interface.

mod cases;
mod languages;
