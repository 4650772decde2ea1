//! Installing, uninstalling and `doctor`, through the built command and the shell scripts, each in
//! a home of its own. The merge itself is tested in the installer's crate.

mod doctor;
#[cfg(unix)]
mod faults;
mod files;
mod home;
mod mishaps;
#[cfg(unix)]
mod plugin;
#[cfg(unix)]
mod scripts;
mod settings;
#[path = "../support/mod.rs"]
mod support;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
