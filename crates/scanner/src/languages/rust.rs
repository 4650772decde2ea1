pub use super::python::LANGUAGE;
