//! Puts our registration into a settings document and takes it out again. Pure: text in, text out.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::Number;

use super::document::{Document, Node};
use super::entry::{self, HookEntry, PYTHON_HOOKS};
use super::shape::Shape;

/// One entry of settings.partial.json.
#[derive(Clone, Debug)]
pub struct Registration {
    pub event: String,
    pub matcher: Option<String>,
    pub binary: String,
    pub command: String,
    /// Whether `command` is a program's path, and not a line for a shell.
    pub is_exec_form: bool,
    pub timeout: Number,
}

/// What should be registered, and what it takes to recognise earlier registrations.
#[derive(Debug)]
pub struct Registrar {
    pub wanted: Vec<Registration>,
    /// The config directory, and where it was at the last install if entries name that place.
    pub config_dirs: Vec<String>,
    /// The binaries in `hooks/` that are ours, those of earlier versions included.
    pub binaries: Vec<String>,
    /// The timeouts that the last install shipped, by [`Registration::label`]. An entry with any
    /// other has been tuned by the user.
    pub shipped_timeouts: BTreeMap<String, Number>,
}

/// A document's entries, sorted by how they compare with the registration.
#[derive(Debug, Default)]
pub struct Inventory<'a> {
    pub current: Vec<(HookEntry<'a>, &'a Registration)>,
    pub missing: Vec<&'a Registration>,
    /// Further entries for a registration that already has one, with the binary of each.
    pub duplicate: Vec<(HookEntry<'a>, String)>,
    /// Our entries with an event, matcher, command or default timeout that is no longer shipped.
    pub outdated: Vec<(HookEntry<'a>, String)>,
    /// The Python hooks' entries, with the script of each.
    pub python: Vec<(HookEntry<'a>, String)>,
}

#[derive(Serialize)]
struct Group<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<&'a str>,
    hooks: Vec<Hook<'a>>,
}

#[derive(Serialize)]
struct Hook<'a> {
    r#type: &'a str,
    command: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<[&'a str; 0]>,
    timeout: &'a Number,
}

impl Registration {
    /// The registrations in a fragment.
    pub fn all_in(fragment: &str) -> Result<Vec<Self>> {
        let read = |entry: HookEntry<'_>| {
            Some(Self {
                event: entry.event.to_owned(),
                matcher: entry.matcher.map(str::to_owned),
                binary: entry.target("~/.claude")?.name,
                timeout: entry.timeout()?.clone(),
                command: entry.command.to_owned(),
                is_exec_form: false,
            })
        };
        let registrations: Option<_> =
            entry::entries(&Document::parse(fragment)?).into_iter().map(read).collect();
        registrations
            .context("each entry of settings.partial.json needs a binary in hooks/ and a timeout")
    }

    /// The same registration, naming the binary by its whole path in `config_dir`.
    ///
    /// This is for Windows, where the shell may be PowerShell. That takes the fragment's quoted
    /// path for a string, prints it and succeeds.
    pub fn in_exec_form(self, config_dir: &str) -> Self {
        let command = format!(r"{}\hooks\{}.exe", config_dir.trim_end_matches('\\'), self.binary);
        Self { command, is_exec_form: true, ..self }
    }

    /// Whether `entry` has this very command, in the same form.
    pub fn has_command_of(&self, entry: &HookEntry<'_>) -> bool {
        entry.command == self.command && entry.args == self.is_exec_form.then(Vec::new)
    }

    /// Names it in messages and in the install record.
    pub fn label(&self) -> String {
        format!("{} on {}", self.binary, self.event)
    }
}

impl Registrar {
    /// Sorts the entries of `document` that concern us.
    pub fn inventory<'a>(&'a self, document: &'a Document) -> Inventory<'a> {
        let mut inventory =
            Inventory { missing: self.wanted.iter().collect(), ..Inventory::default() };
        for entry in entry::entries(document) {
            let Some(target) = self.config_dirs.iter().find_map(|dir| entry.target(dir)) else {
                continue;
            };
            if PYTHON_HOOKS.contains(&target.name.as_str()) {
                inventory.python.push((entry, target.name));
            } else if self.binaries.contains(&target.name) {
                let fulfils = |wanted: &Registration| {
                    (entry.event, entry.matcher, &target.name)
                        == (&wanted.event, wanted.matcher.as_deref(), &wanted.binary)
                        && entry.is_valid()
                        && (target.wrapped && entry.args.is_none()
                            || wanted.has_command_of(&entry)
                                && !self.has_old_default(&entry, wanted))
                };
                match inventory.missing.iter().position(|wanted| fulfils(wanted)) {
                    Some(index) => inventory.current.push((entry, inventory.missing.remove(index))),
                    None if self.wanted.iter().any(fulfils) => {
                        inventory.duplicate.push((entry, target.name))
                    }
                    None => inventory.outdated.push((entry, target.name)),
                }
            }
        }
        inventory
    }

    /// `document` with exactly one entry for each registration, and none for the Python hooks.
    pub fn merge(&self, document: &Document) -> Result<Document> {
        let inventory = self.inventory(document);
        // Adding comes first, so that a list whose entries are all replaced keeps its place.
        let mut merged = document.clone();
        for missing in
            inventory.missing.chunk_by(|a, b| (&a.event, &a.matcher) == (&b.event, &b.matcher))
        {
            let hooks = missing.iter().map(|wanted| Hook {
                r#type: "command",
                command: &wanted.command,
                args: wanted.is_exec_form.then_some([]),
                timeout: self.tuned_timeout(&inventory, wanted).unwrap_or(&wanted.timeout),
            });
            let group = Group { matcher: missing[0].matcher.as_deref(), hooks: hooks.collect() };
            // Checked on the user's own text, so that an error names a line of their file.
            check_room(document, &missing[0].event)?;
            merged = add_group(&merged, &missing[0].event, group)?;
        }
        let Inventory { duplicate, outdated, python, .. } = self.inventory(&merged);
        let surplus = duplicate.iter().chain(&outdated).chain(&python).map(|(entry, _)| entry);
        remove(&merged, surplus, None)
    }

    /// `document` without our entries. If they are all that sets it apart from `original`, the
    /// text from before the first install, the result is that text.
    pub fn unmerge(&self, document: &Document, original: Option<&Document>) -> Result<Document> {
        let strip =
            |document: &Document| remove(document, self.inventory(document).ours(), original);
        let stripped = strip(document)?;
        let Some((original, Ok(untouched))) =
            original.map(|original| (original, self.merge(original)))
        else {
            return Ok(stripped);
        };
        // The original has entries of ours if the fragment was first merged by hand.
        if strip(&untouched)?.text == stripped.text { strip(original) } else { Ok(stripped) }
    }

    fn is_shipped_timeout(&self, entry: &HookEntry<'_>, wanted: &Registration) -> bool {
        entry.timeout().is_some() && entry.timeout() == self.shipped_timeouts.get(&wanted.label())
    }

    fn has_old_default(&self, entry: &HookEntry<'_>, wanted: &Registration) -> bool {
        self.is_shipped_timeout(entry, wanted) && entry.timeout() != Some(&wanted.timeout)
    }

    /// The timeout that the user gave to the entry that `wanted` replaces.
    fn tuned_timeout<'a>(
        &self,
        inventory: &'a Inventory<'_>,
        wanted: &Registration,
    ) -> Option<&'a Number> {
        let (entry, _) = inventory
            .outdated
            .iter()
            .find(|(entry, binary)| entry.event == wanted.event && *binary == wanted.binary)?;
        entry.timeout().filter(|_| !self.is_shipped_timeout(entry, wanted))
    }
}

impl<'a> Inventory<'a> {
    /// Every entry that runs one of our binaries.
    pub fn ours(&self) -> impl Iterator<Item = &HookEntry<'a>> {
        let surplus = self.duplicate.iter().chain(&self.outdated).map(|(entry, _)| entry);
        self.current.iter().map(|(entry, _)| entry).chain(surplus)
    }
}

/// Fails if a value of another type stands where a group for `event` has to go.
fn check_room(document: &Document, event: &str) -> Result<()> {
    for (keys, shape) in
        [(&[][..], Shape::Object), (&["hooks"], Shape::Object), (&["hooks", event], Shape::List)]
    {
        if let Some(fault) = document.root.at(keys).and_then(|node| shape.fault(document, node)) {
            bail!(fault);
        }
    }
    Ok(())
}

fn add_group(document: &Document, event: &str, group: Group<'_>) -> Result<Document> {
    let Some(hooks) = document.root.get("hooks") else {
        return document.append(&document.root, Some("hooks"), &BTreeMap::from([(event, [group])]));
    };
    match hooks.get(event) {
        Some(groups) => document.append(groups, None, &group),
        None => document.append(hooks, Some(event), &[group]),
    }
}

/// `document` without `entries`, and without the groups and keys that held nothing else.
fn remove<'a>(
    document: &Document,
    entries: impl Iterator<Item = &'a HookEntry<'a>>,
    original: Option<&Document>,
) -> Result<Document> {
    let mut unwanted: HashSet<_> = entries.map(|entry| entry.node.start).collect();
    let Some(hooks) = document.root.get("hooks") else { return Ok(document.clone()) };
    let emptied = |unwanted: &HashSet<usize>, node: &Node| {
        !node.children.is_empty()
            && node.children.iter().all(|child| unwanted.contains(&child.start))
    };
    // A key stays if the user had it there empty, or if removing it would bring an earlier
    // duplicate into force.
    let stays = |parent: &Node, node: &Node, keys: &[&str]| {
        original
            .and_then(|original| original.root.at(keys))
            .is_some_and(|was| was.children.is_empty())
            || parent
                .children
                .iter()
                .any(|other| other.key == node.key && other.start != node.start)
    };
    for event in hooks.members() {
        for group in event.elements() {
            if group.get("hooks").is_some_and(|list| emptied(&unwanted, list)) {
                unwanted.insert(group.start);
            }
        }
        if emptied(&unwanted, event) && !stays(hooks, event, &["hooks", &event.key]) {
            unwanted.insert(event.start);
        }
    }
    if emptied(&unwanted, hooks) && !stays(&document.root, hooks, &["hooks"]) {
        unwanted.insert(hooks.start);
    }
    document.without(&unwanted)
}
