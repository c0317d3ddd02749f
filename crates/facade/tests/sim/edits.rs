//! Random harmless edits to the built-in scenarios' files, in mid-fight.

use std::ops::Range;
use std::path::PathBuf;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use skirmish::load::{Loader, MemoryFiles};
use skirmish::scenario::{Scenario, builtin_files};
use skirmish::{EventKind, Sim};

use crate::stage::play;

/// The start of each list or map whose entries are shuffled.
const LISTS: &[&str] = &[
    "\n    abilities: {",
    "\n    archetypes: {",
    "\n    attributes: {",
    "\n    effects: {",
    "\n    include: [",
    "\n    meshes: {",
    "\n    montages: {",
    "\n    queries: {",
    "\n    schemas: {",
    "\n    sets: {",
    "\n    sound_groups: {",
    "\n    sounds: {",
    "\n    tags: [",
    "\n    trees: {",
    " keys: [",
    " children: [",
    " services: [",
    " when: [",
];

/// The entries of the list whose bracket is just before `start`.
fn entries(text: &str, start: usize) -> Vec<Range<usize>> {
    let (mut found, mut from, mut depth) = (Vec::new(), start, 0);
    for (at, byte) in text.bytes().enumerate().skip(start) {
        let ends_list = depth == 0 && b")]}".contains(&byte);
        if ends_list || (depth, byte) == (0, b',') {
            let entry = text[from..at].trim_start();
            found.extend((!entry.is_empty()).then_some(at - entry.len()..at));
            from = at + 1;
        }
        match byte {
            _ if ends_list => break,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    found
}

/// The first quoted name in a text.
fn quoted(text: &str) -> String {
    text.split('"').nth(1).unwrap().into()
}

struct Editor {
    files: Vec<(PathBuf, String)>,
    random: Pcg32,
    /// Makes each new name different.
    serial: u32,
}

impl Editor {
    fn new(scenario: &Scenario, seed: u64) -> Self {
        let is_data = |path: &PathBuf| path.extension().is_some_and(|it| it == "ron");
        let all = builtin_files();
        let read = |path: &PathBuf| {
            let (_, bytes) = all.iter().find(|(held, _)| held == path).unwrap();
            let lines = str::from_utf8(bytes).unwrap().lines();
            let lines: Vec<_> = lines.map(|it| it.split("//").next().unwrap()).collect();
            (path.clone(), lines.join("\n"))
        };
        Self {
            files: (scenario.paths().iter().filter(|it| is_data(it)).map(read)).collect(),
            random: Pcg32::seed_from_u64(seed),
            serial: 0,
        }
    }

    fn below(&mut self, count: usize) -> usize {
        self.random.next_u32() as usize % count
    }

    /// A file, and the entries of one of its lists that starts with `opening`.
    fn list(&mut self, opening: &str) -> Option<(usize, Vec<Range<usize>>)> {
        let mut lists = Vec::new();
        for (file, (_, text)) in self.files.iter().enumerate() {
            let starts = text.match_indices(opening).map(|it| it.0 + opening.len());
            lists.extend(starts.map(|start| (file, entries(text, start))));
        }
        lists.retain(|(_, entries)| !entries.is_empty());
        let count = Some(lists.len()).filter(|count| *count > 0)?;
        Some(lists.swap_remove(self.below(count)))
    }

    /// Rewrites one entry of such a list, given its text and a new name. Returns the same two.
    fn rewrite(
        &mut self,
        opening: &str,
        change: impl FnOnce(&str, &str) -> String,
    ) -> (String, String) {
        let (file, entries) = self.list(opening).unwrap();
        let entry = entries[self.below(entries.len())].clone();
        self.serial += 1;
        let (text, name) = (&mut self.files[file].1, format!("New{}", self.serial));
        let old = text[entry.clone()].to_owned();
        text.replace_range(entry, &change(&old, &name));
        (old, name)
    }

    fn reorder(&mut self) {
        let opening = LISTS[self.below(LISTS.len())];
        let Some((file, entries)) = self.list(opening) else {
            return;
        };
        let text = self.files[file].1.clone();
        let mut parts: Vec<_> = entries.iter().map(|it| &text[it.clone()]).collect();
        for last in 1..parts.len() {
            parts.swap(last, self.below(last + 1));
        }
        let whole = entries[0].start..entries[entries.len() - 1].end;
        self.files[file].1.replace_range(whole, &parts.join(", "));
    }

    fn add(&mut self) {
        let (opening, entry) = [
            (" children: [", "Wait(seconds: 0.01), OLD"),
            (
                " children: [",
                "OLD, Sequence(children: [Wait(seconds: 0.02)])",
            ),
            (" when: [", "OLD, TimeLimit(seconds: 999)"),
            (" services: [", "Strafing(), OLD"),
            (" keys: [", r#"(name: "NAME", kind: Int), OLD"#),
            ("\n    attributes: {", r#""NAME": (default: 7), OLD"#),
            ("\n    tags: [", r#""NAME.Tag", OLD"#),
            ("\n    abilities: {", r#""NAME": (), OLD"#),
            ("\n    archetypes: {", r#""NAME": (body: External), OLD"#),
        ][self.below(9)];
        self.rewrite(opening, |old, name| {
            entry.replace("NAME", name).replace("OLD", old)
        });
    }

    fn name_or_wrap(&mut self) {
        self.rewrite(" children: [", |node, name| {
            let Some(open) = node.find('(') else {
                return format!(r#"{node}(name: "{name}")"#);
            };
            let has =
                |field| (entries(node, open + 1).into_iter()).any(|it| node[it].starts_with(field));
            match (has("name:"), has("weight:")) {
                (false, _) => node.replacen('(', &format!(r#"(name: "{name}", "#), 1),
                (true, false) => format!("Selector(children: [{node}])"),
                (true, true) => node.into(),
            }
        });
    }

    /// Renames an archetype, an attribute or a key wherever it is named.
    fn rename(&mut self) {
        let (opening, uses) = [
            (
                "\n    archetypes: {",
                &["extends: ", "archetype: ", "kind: "][..],
            ),
            ("\n    attributes: {", &[""]),
            (" keys: [", &[""]),
        ][self.below(3)];
        let before = self.files.clone();
        let (old, name) = self.rewrite(opening, |old, name| {
            let renamed = old.replacen(&format!("\"{}\"", quoted(old)), &format!("\"{name}\""), 1);
            renamed.replacen('(', "(was: FORMER, ", 1)
        });
        let former = format!("\"{}\"", quoted(&old));
        // The combat rules look for `Health` unless told otherwise, and three keys have the name of a
        // warp, an archetype or a channel. A key of several schemas would need `was` in each.
        let declares = |(_, text): &(_, String)| text.contains(&format!("(name: {former}, kind"));
        if old.contains("was:")
            || uses == [""] && ["Health", "Target", "Guard", "Body"].contains(&&*quoted(&old))
            || self.files.iter().any(declares)
        {
            self.files = before;
            return;
        }
        for (_, text) in &mut self.files {
            for prefix in uses {
                *text = text.replace(&format!("{prefix}{former}"), &format!("{prefix}\"{name}\""));
            }
            *text = text.replace("FORMER", &former);
        }
    }

    fn finish(mut self) -> MemoryFiles {
        for _ in 0..24 {
            let edits = [Self::reorder, Self::add, Self::name_or_wrap, Self::rename];
            edits[self.below(edits.len())](&mut self);
        }
        let mut files = builtin_files();
        for (path, text) in self.files {
            files.insert(path, text.into_bytes());
        }
        files
    }
}

/// All that must carry over, a fact to a line. It leaves out the names that an edit may change.
fn facts(sim: &Sim) -> Vec<String> {
    let mut facts = Vec::new();
    for actor in sim.world().actors() {
        let mut note = |fact: String| facts.push(format!("{}: {fact}", actor.id()));
        let abilities = actor.abilities().unwrap();
        let montage = actor.animation().montage.map(|it| (it.name, it.time));
        note(format!("{:?} {} {montage:?}", actor.pose(), actor.team()));
        note(format!("{:?}", actor.current_move()));
        note(format!("{:?}", actor.tokens().collect::<Vec<_>>()));
        (actor.tags()).for_each(|tag| note(tag.into()));
        (abilities.values()).for_each(|(_, value)| note(format!("attribute {value}")));
        (abilities.effects()).for_each(|effect| note(format!("{:?}", effect.id)));
        (abilities.grants().iter()).for_each(|grant| note(format!("{:?}", grant.id)));
        (abilities.runs()).for_each(|run| note(format!("{:?}", run.id)));
        if let Some(controller) = sim.controller_of(actor.id()) {
            (controller.board.iter()).for_each(|(_, value)| note(format!("key {value:?}")));
            let tasks = controller
                .brain
                .into_iter()
                .flat_map(|it| it.running_tasks());
            tasks.for_each(|(_, run)| note(format!("task {run:?}")));
        }
    }
    facts
}

#[track_caller]
fn assert_keeps(before: &Sim, after: &Sim, case: &str) {
    let mut kept = facts(after);
    for fact in facts(before) {
        let found = kept.iter().position(|it| *it == fact);
        kept.swap_remove(found.unwrap_or_else(|| panic!("{case}: lost {fact}")));
    }
}

fn edits_lose_nothing(name: &str, enemies: Option<usize>, seconds: f32) {
    let mut scenario = Scenario::builtin(name).unwrap();
    if let Some(count) = enemies {
        scenario.set_enemies(count).unwrap();
    }
    let mut sim = scenario.start().unwrap().sim;
    play(&mut sim, seconds);
    for seed in 0..10 {
        play(&mut sim, 0.7);
        let case = format!("{name}, seed {seed}");
        let files = Editor::new(&scenario, seed).finish();
        let definitions = Loader::new().load(&files, format!("{name}.ron"));
        let definitions = definitions.unwrap_or_else(|error| panic!("{case}: {error}"));

        let mut patched = sim.clone();
        assert_eq!(patched.reload(&definitions).unwrap().losses, [], "{case}");
        assert_keeps(&sim, &patched, &case);
        let events = play(&mut patched, 0.3);
        let mut kinds = events.iter().map(|event| &event.kind);
        let warning = kinds.find(|kind| matches!(kind, EventKind::Warning { .. }));
        assert_eq!(warning, None, "{case}");

        let migration = patched.restore_migrating(&sim.save().unwrap()).unwrap();
        assert_eq!(migration.losses, [], "{case}");
        assert_keeps(&sim, &patched, &case);
    }
    assert!(sim.world().totals().hits > 0, "{name} had no fight");
}

#[test]
fn the_guardian_fight_loses_nothing() {
    edits_lose_nothing("guardian", None, 10.0);
}

#[test]
fn the_stealth_scenario_loses_nothing() {
    edits_lose_nothing("stealth", None, 20.0);
}

#[test]
fn the_ambush_loses_nothing() {
    edits_lose_nothing("ambush", None, 8.0);
}

#[test]
fn the_battle_loses_nothing() {
    edits_lose_nothing("battle", Some(8), 4.0);
}
