//! Has cargo rebuild this crate when a prompt is added, changed or removed.

fn main() {
    for directory in ["agents", "rules", "skills"] {
        println!("cargo::rerun-if-changed=../../{directory}");
    }
}
