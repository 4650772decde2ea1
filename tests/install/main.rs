//! Installing, uninstalling and `doctor`, through the built command and the shell scripts, each in
//! a home of its own. The merge itself is tested in the installer's crate.
#![cfg(unix)]

mod doctor;
mod files;
mod home;
mod mishaps;
mod scripts;
mod settings;
#[path = "../support/mod.rs"]
mod support;
