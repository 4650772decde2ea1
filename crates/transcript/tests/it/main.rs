//! The reader, driven through its public interface.

mod calls;
mod files;
mod outline;
