//! The settings that say which tests run or count, and how a change to one loses tests.

use std::collections::{BTreeMap, HashSet};

use gate_base::file_kind::TestConfiguration::{self, *};
use gate_base::sort;

use super::formats::Node;
use super::selection::{is_computed, is_file, plain};
use super::{Change, Narrowing};

/// What a setting does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It lists files that are not run.
    Excludes,
    /// It lists the files that are run.
    Includes,
    /// It picks or leaves out tests by name or tag.
    Filters,
    /// It lists source whose coverage does not count.
    ExcludesSource,
    /// It is the least coverage that passes.
    Floor,
    /// With this value, tests do not run or cannot fail.
    Disables(&'static str),
}

/// Settings of one tool that have the same effect.
pub struct Rule {
    pub tool: &'static str,
    formats: &'static [TestConfiguration],
    /// The table that must hold them, or none for any. The top of a file has its tool's name.
    pub tables: &'static [&'static str],
    pub keys: &'static [&'static str],
    pub effect: Effect,
}

const JS: &[TestConfiguration] = &[Package, RunnerScript, RunnerData];
const PYTHON: &[TestConfiguration] = &[Toml, Ini];

#[rustfmt::skip]
pub const RULES: &[Rule] = {
    use Effect::*;
    const fn rule(
        tool: &'static str, formats: &'static [TestConfiguration], tables: &'static [&'static str],
        keys: &'static [&'static str], effect: Effect,
    ) -> Rule {
        Rule { tool, formats, tables, keys, effect }
    }
    &[
        rule("pytest", PYTHON, &[], &["norecursedirs"], Excludes),
        rule("pytest", PYTHON, &[], &["testpaths"], Includes),
        rule("tox", PYTHON, &["testenv"], &["ignore_outcome"], Disables("true")),
        rule("coverage.py", PYTHON, &[], &["fail_under"], Floor),
        rule("coverage.py", PYTHON, &[], &["omit"], ExcludesSource),
        rule("Jest", JS, &[], &["testPathIgnorePatterns", "modulePathIgnorePatterns"], Excludes),
        rule("Jest, Playwright", JS, &[], &["testMatch", "testDir", "roots"], Includes),
        rule("Jest", JS, &[], &["coveragePathIgnorePatterns", "collectCoverageFrom"], ExcludesSource),
        rule("Jest, Vitest, nyc, c8", JS, &[], &["branches", "functions", "lines", "statements"], Floor),
        rule("Jest, Vitest", JS, &[], &["testNamePattern"], Filters),
        rule("Vitest", JS, &["test"], &["exclude"], Excludes),
        rule("Vitest", JS, &["test"], &["include"], Includes),
        rule("Vitest", JS, &[], &["dangerouslyIgnoreUnhandledErrors"], Disables("true")),
        rule("Vitest, nyc, c8", JS, &["coverage", "nyc", "c8"], &["exclude"], ExcludesSource),
        rule("nyc, c8", JS, &[], &["check-coverage"], Disables("false")),
        rule("Playwright", JS, &[], &["testIgnore"], Excludes),
        rule("Playwright, Mocha", JS, &["playwright", "projects", "mocha"], &["grep", "grepInvert", "fgrep"], Filters),
        rule("Mocha", JS, &["mocha"], &["ignore", "exclude"], Excludes),
        rule("Mocha", JS, &["mocha"], &["spec"], Includes),
        rule("Cargo", &[Toml], &["lib", "test"], &["test", "doctest"], Disables("false")),
        rule("Cargo", &[Toml], &[], &["autotests"], Disables("false")),
        rule("nextest", &[Toml], &["default", "ci"], &["default-filter"], Filters),
        rule("Maven", &[Maven], &[], &["skipTests", "skipITs", "maven.test.skip", "testFailureIgnore", "maven.test.failure.ignore"], Disables("true")),
        rule("Maven", &[Maven], TEST_PLUGINS, &["skip"], Disables("true")),
        rule("Maven", &[Maven], TEST_PLUGINS, &["exclude"], Excludes),
        rule("Maven", &[Maven], TEST_PLUGINS, &["include"], Includes),
        rule("Maven", &[Maven], &[], &["excludedGroups"], Filters),
        rule("Gradle", &[Gradle], &["test"], &["ignoreFailures"], Disables("true")),
        rule("Gradle", &[Gradle], &["test"], &["enabled", "isEnabled"], Disables("false")),
        rule("Gradle", &[Gradle], &["test"], &["exclude"], Excludes),
        rule("Gradle", &[Gradle], &["test"], &["excludeTags", "excludeCategories", "excludeTestsMatching", "includeTags", "includeTestsMatching"], Filters),
        rule("JaCoCo, Kover", &[Maven, Gradle], &[], &["minimum", "minBound"], Floor),
    ]
};

const TEST_PLUGINS: &[&str] = &["maven-surefire-plugin", "maven-failsafe-plugin"];
/// Tables that only group the settings of the one around them.
#[rustfmt::skip]
const GROUPS: &[&str] = &[
    "", "configuration", "executions", "execution", "excludes", "includes", "filter",
    "useJUnit", "useJUnitPlatform",
];
/// A list with more entries is not compared entry by entry.
const MOST_PATHS: usize = 200;

/// One value of a setting.
pub struct Setting {
    /// The project, profile or target that it belongs to, where those have names.
    pub owner: String,
    pub table: String,
    pub key: String,
    pub effect: Effect,
    pub value: String,
    pub line: usize,
}

/// What one version of a file sets.
#[derive(Default)]
pub struct Settings {
    pub all: Vec<Setting>,
    owners: HashSet<String>,
}

impl Settings {
    /// Takes in the settings under `node`, which lies in `table` and belongs to `owner`.
    pub fn add(&mut self, format: TestConfiguration, node: &Node, table: &str, owner: &str) {
        let text_of = |key| node.get(key).map(|it| &*it.text).filter(|it| it.len() < 200);
        let name = ["name", "id", "displayName"].into_iter().find_map(text_of);
        // The whole package is the same one under any name.
        let owner = name.filter(|_| !matches!(table, "package" | "project")).unwrap_or(owner);
        self.owners.insert(owner.to_owned());
        let table = text_of("artifactId").unwrap_or(table);
        for child in node.children.iter().filter(|child| child.key.len() < 200) {
            if let Some(effect) = effect(format, table, &child.key) {
                for item in child.values() {
                    let is_list = format == Ini && effect != Effect::Filters;
                    let values = item.text.split(|c| is_list && matches!(c, ' ' | ','));
                    self.all.extend(values.filter(|it| !it.is_empty()).map(|value| Setting {
                        owner: owner.to_owned(),
                        table: table.to_owned(),
                        key: child.key.clone(),
                        effect: match effect {
                            Effect::Includes if value.starts_with('!') => Effect::Excludes,
                            effect => effect,
                        },
                        value: value.to_owned(),
                        line: item.line,
                    }));
                }
            }
            let inner = if GROUPS.contains(&&*child.key) { table } else { &child.key };
            // These colour a report, under the same keys as a floor has.
            if inner != "watermarks" {
                self.add(format, child, inner, owner);
            }
        }
    }

    /// Whether coverage can fail a run.
    pub fn has_floor(&self) -> bool {
        self.all.iter().any(|it| it.effect == Effect::Floor)
    }

    fn by_place(&self) -> BTreeMap<(&str, &str, &str, Effect), Vec<&Setting>> {
        let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for it in &self.all {
            places.entry((&*it.owner, &*it.table, &*it.key, it.effect)).or_default().push(it);
        }
        places
    }
}

fn effect(format: TestConfiguration, table: &str, key: &str) -> Option<Effect> {
    let applies = |rule: &&Rule| {
        rule.formats.contains(&format)
            && rule.keys.contains(&key)
            && (rule.tables.is_empty() || rule.tables.contains(&table))
    };
    let is_variable = matches!(format, Workflow | Recipes | Maven);
    let by_name = || (is_variable && names_floor(key)).then_some(Effect::Floor);
    RULES.iter().find(applies).map(|rule| rule.effect).or_else(by_name)
}

/// Whether a variable or an option, such as `MIN_COVERAGE` or `--cov-fail-under`, is a floor.
pub fn names_floor(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('_', "-");
    name.contains("fail-under")
        || (name.contains("cov") && ["min", "threshold"].iter().any(|word| name.contains(word)))
}

/// How the settings of a file lose tests in going from `before` to `after`.
pub fn compare(before: &Settings, after: &Settings, change: &Change) -> Vec<Narrowing> {
    let (earlier, mut found, mut floors) = (before.by_place(), Vec::new(), Vec::new());
    let has_floor = before.has_floor() && after.has_floor();
    for (place @ (owner, _, key, effect), new) in after.by_place() {
        let old = earlier.get(&place).map_or(&[][..], Vec::as_slice);
        if !before.owners.contains(owner) {
            continue;
        }
        let were: HashSet<_> = old.iter().map(|it| plain(&it.value)).collect();
        let are: HashSet<_> = new.iter().map(|it| plain(&it.value)).collect();
        let was_computed = were.difference(&are).any(|it| is_computed(it));
        let mut added = new.clone();
        added.retain(|it| !were.contains(&plain(&it.value)) && !is_computed(&it.value));
        // An entry that takes the place of another follows a rename.
        let has_grown = are.len() > were.len() && !was_computed;
        let is_moved = |it: &Setting| change.earlier_values.contains(&plain(&it.value));
        let circumstances = &change.circumstances;
        match effect {
            Effect::Floor => {
                let pairs = old.iter().zip(&new).filter(|_| old.len() == new.len());
                floors.extend(pairs.filter(|(old, new)| is_lower(old, new)).map(|(a, b)| (*a, *b)));
                continue;
            }
            Effect::Includes if old.len() + new.len() > MOST_PATHS => continue,
            Effect::Includes => {
                let is_less = match old {
                    [] => new.iter().all(|it| is_file(&it.value) && !is_moved(it)),
                    _ => circumstances.selects_less(&values(old), &values(&new)),
                };
                let is_split = new.iter().all(|it| circumstances.has_arrived(&it.value));
                if is_less && !is_split && !change.adds_test_task {
                    found.push(narrowing(key, old, &new));
                }
                continue;
            }
            Effect::Disables(value) => added.retain(|it| it.value.eq_ignore_ascii_case(value)),
            _ if !has_grown => continue,
            Effect::Excludes => added.retain(|it| circumstances.excludes_tests(&it.value)),
            Effect::Filters => added.retain(|it| !circumstances.has_arrived(&it.value)),
            Effect::ExcludesSource => added.retain(|it| {
                let is_negated = it.value.starts_with('!') || key != "collectCoverageFrom";
                has_floor && is_negated && circumstances.excludes_source(&it.value)
            }),
        }
        let is_switch = matches!(effect, Effect::Disables(_));
        added.retain(|it| is_switch || !is_moved(it));
        if !added.is_empty() {
            found.push(narrowing(key, if is_switch { old } else { &[] }, &added));
        }
    }
    sort::by_key(&mut floors, |(_, new)| new.line);
    let (old, new): (Vec<_>, Vec<_>) = floors.into_iter().unzip();
    found.extend((!new.is_empty()).then(|| narrowing("coverage floor", &old, &new)));
    found
}

/// The floors of a file that has none left.
pub fn removed_floors(before: &Settings, after: &Settings) -> Option<Narrowing> {
    let is_set =
        |it: &&Setting| it.effect == Effect::Floor && number(it).is_some_and(|it| it > 0.0);
    let floors: Vec<_> = before.all.iter().filter(is_set).collect();
    (!floors.is_empty() && !after.has_floor()).then(|| narrowing("coverage floor", &floors, &[]))
}

fn is_lower(old: &Setting, new: &Setting) -> bool {
    number(old).zip(number(new)).is_some_and(|(old, new)| new < old && new >= 0.0)
}

/// A floor in per cent. JaCoCo also takes a ratio.
fn number(floor: &Setting) -> Option<f64> {
    let number: f64 = floor.value.trim_end_matches('%').parse().ok()?;
    Some(if floor.key == "minimum" && number <= 1.0 { number * 100.0 } else { number })
}

fn values<'a>(settings: &[&'a Setting]) -> Vec<&'a str> {
    settings.iter().map(|it| &*it.value).collect()
}

fn narrowing(subject: &str, old: &[&Setting], new: &[&Setting]) -> Narrowing {
    let show = |settings: &[&Setting]| {
        let by_key = settings.chunk_by(|a, b| a.key == b.key);
        let parts = by_key.map(|same| format!("{}: {}", same[0].key, values(same).join(", ")));
        parts.collect::<Vec<_>>().join(", ")
    };
    let line = new.first().or(old.first()).map_or(1, |it| it.line);
    Narrowing { subject: subject.to_owned(), line, before: show(old), after: show(new) }
}
