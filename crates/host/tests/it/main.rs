//! The reader, driven through its public interface.

mod calls;
mod definitions;
mod files;
