pub(crate) fn is_filter_option(name: &str) -> bool {
    matches!(name, "-k" | "-t" | "-run" | "--grep" | "--filter")
}
pub(crate) fn is_package_option(name: &str) -> bool {
    matches!(name, "-p" | "--package")
}
pub(crate) fn name_words(name: &str) -> Vec<String> {
    name.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
}
