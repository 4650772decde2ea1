//! What a program does when it meets a bug.
//!
//! Release builds do not unwind, which saves a quarter of the time to compile them. So nothing can
//! catch a panic, and a program has to give its answer from the panic handler.

use std::sync::OnceLock;
use std::{panic, process};

/// After a panic in any thread has been named on stderr, runs `last_words` once and exits with the
/// code that it gives.
pub fn exit_after(last_words: impl Fn() -> u8 + Send + Sync + 'static) {
    let (name_it, code) = (panic::take_hook(), OnceLock::new());
    panic::set_hook(Box::new(move |info| {
        name_it(info);
        process::exit((*code.get_or_init(&last_words)).into());
    }));
}
