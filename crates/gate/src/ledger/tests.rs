use tempfile::tempdir;

use super::*;

fn word(text: &str) -> Once {
    Once { key: text.into() }
}

fn words(ledger: &Ledger) -> Vec<String> {
    ledger.history(|_| true).unwrap().all::<Once>().map(|word| word.record.key).collect()
}

#[test]
fn records_of_release_0_2_0_lose_nothing() {
    use serde_json::Value;

    /// Whether `new` has all that `old` has. It may have further fields.
    fn holds(new: &Value, old: &Value) -> bool {
        match (new, old) {
            (_, Value::Object(fields)) => fields.iter().all(|(name, old)| holds(&new[name], old)),
            (Value::Array(new), Value::Array(old)) => {
                new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
            }
            _ => new == old,
        }
    }
    for line in include_str!("../../../../tests/fixtures/0.2.0/records.jsonl").lines() {
        let old: Value = serde_json::from_str(line).unwrap();
        let record = Record::parse(old["kind"].as_str().unwrap(), &old["data"].to_string());
        let new = serde_json::to_value(record.expect(line)).unwrap();
        assert!(holds(&new, &old["data"]), "{line}\nbecame {new}");
    }
}

#[test]
fn a_line_torn_at_any_byte_costs_only_itself() {
    let dir = tempdir().unwrap();
    let ledger = Ledger::new(dir.path(), "s");
    ledger.append(Some("a"), word("törn")).unwrap();
    let whole = fs::read(ledger.path()).unwrap();
    for cut in 0..whole.len() {
        fs::write(ledger.path(), &whole[..cut]).unwrap();
        ledger.append(Some("a"), word("next")).unwrap();
        assert_eq!(words(&ledger), ["next"], "cut at {cut}");
    }
}

#[test]
fn text_cannot_forge_a_record_and_long_lines_survive() {
    let dir = tempdir().unwrap();
    let ledger = Ledger::new(dir.path(), "s");
    let forged = format!("\n{OPENING}once\",\"agent\":\"a\",\"at\":1,\"data\":\"x\"}}\n");
    let sent = [forged, "é".repeat(100_000), "last".into()];
    for text in &sent {
        ledger.append(Some(text), word(text)).unwrap();
    }
    assert_eq!(words(&ledger), sent);
    assert_eq!(ledger.history(|line| line.agent == key(&sent[0])).unwrap().lines().count(), 1);
}

#[test]
fn ids_never_leave_the_state_directory() {
    let dir = tempdir().unwrap();
    for id in ["../../escape", "/etc/passwd", "..", "", "a\0b", &"x".repeat(5000)] {
        let ledger = Ledger::new(dir.path(), id);
        ledger.append(None, word("")).unwrap();
        assert_eq!(ledger.path().parent().unwrap(), dir.path().join(LEDGERS));
    }
    assert_eq!(Ledger::all(dir.path(), SystemTime::UNIX_EPOCH).unwrap().len(), 6);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_state() {
    use std::os::unix::fs::PermissionsExt;
    let dir = tempdir().unwrap();
    let state = dir.path().join("state");
    let ledger = Ledger::new(&state, "s");
    ledger.append(None, word("")).unwrap();
    ledger.store(Some("a")).unwrap().put("image", b"text").unwrap();
    for path in [ledger.path(), state.join(STORES).join("s.a"), state] {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_new_session_prunes_old_state() {
    let dir = tempdir().unwrap();
    let age = |path: PathBuf, days: u64| {
        let then = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
        File::open(path).unwrap().set_modified(then).unwrap();
    };
    let [old, recent] = ["old", "recent"].map(|id| Ledger::new(dir.path(), id));
    for ledger in [&old, &recent] {
        ledger.append(None, word("")).unwrap();
    }
    recent.store(Some("a")).unwrap().put("image", b"text").unwrap();
    age(old.path(), 31);
    age(recent.path(), 29);
    age(dir.path().join(STORES).join("recent.a"), 2);
    age(dir.path().join(LEDGERS).join(".pruned"), 2);
    // On a slow disk one session may run out of time and leave the rest to the next.
    for id in ["new", "newer"] {
        Ledger::new(dir.path(), id).append(None, word("")).unwrap();
    }
    assert!(!old.path().exists() && recent.path().exists());
    assert!(!recent.store(Some("a")).unwrap().has("image"));
}
