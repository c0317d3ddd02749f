use crate::scene::*;
use skirmish_gas_lite::*;

#[test]
fn case_01_tags_imply_ancestors_and_are_counted() {
    let mut scene = Scene::new(r#"tags: ["A.B.C.D", "A.X"]"#);
    scene.add("A.B.C");
    let tags = scene.me().tags();
    assert!(tags.has(scene.tag("a.b")) && !tags.has_exact(scene.tag("A.B")));
    assert!(!tags.has(scene.tag("A.B.C.D")));
    assert!(tags.has_all(&[]) && !tags.has_any(&[]));
    let query = ron::from_str(r#"All([Tag("A.B"), None([Tag("A.X")])])"#).unwrap();
    let query = scene.system.library().query(&query).unwrap();
    assert!(query.matches(tags) && !Query::All(vec![]).matches(tags));
    scene.add("A.B.C");
    scene.add("A.X");
    assert_eq!(scene.count("A"), 3);
    scene.drain();
    scene.remove("A.B.C");
    assert_eq!(scene.drain(), []);
    assert!(!query.matches(scene.me().tags()));
}

#[test]
fn loose_removal_leaves_granted_counts_and_toggles_repeat_safely() {
    let mut scene = Scene::effects(r#"(name: "E", duration: Infinite, granted_tags: ["A"])"#);
    scene.apply("E");
    for _ in 0..2 {
        scene.system.add_tag_if_missing(ME, scene.tag("A")).unwrap();
    }
    assert_eq!(
        (scene.remove("A"), scene.remove("A"), scene.count("A")),
        (true, false, 1)
    );
}

#[test]
fn every_count_change_is_reported_on_request() {
    let mut scene = Scene::new(r#"tags: ["A.B"]"#);
    scene.system = scene.system.with_tag_counts();
    scene.add("A.B");
    scene.drain();
    scene.add("A.B");
    let expected = ["A.B", "A"].map(|name| OutputKind::TagCountChanged {
        tag: scene.tag(name),
        count: 2,
    });
    assert_eq!(scene.drain(), expected);
}

#[test]
fn a_cue_goes_to_the_nearest_handler() {
    let scene = Scene::new(r#"tags: ["GameplayCue.Hit.Fire", "GameplayCue.Step"]"#);
    let handlers = std::collections::BTreeMap::from([
        (scene.tag("GameplayCue"), "any"),
        (scene.tag("GameplayCue.Hit"), "hit"),
    ]);
    let route = |name| {
        scene
            .system
            .library()
            .tags()
            .nearest(scene.tag(name), |tag| handlers.get(&tag).copied())
    };
    assert_eq!(
        (route("GameplayCue.Hit.Fire"), route("GameplayCue.Step")),
        (Some("hit"), Some("any"))
    );
}

#[test]
fn outputs_drained_into_a_list_follow_those_that_it_holds() {
    let mut scene = Scene::new(r#"tags: ["A", "B"]"#);
    let mut outputs = Vec::new();
    for name in ["A", "B"] {
        scene.add(name);
        scene.system.shrink_to_fit();
        scene.system.drain_into(&mut outputs);
    }
    let added = ["A", "B"].map(|name| OutputKind::TagChanged {
        tag: scene.tag(name),
        present: true,
    });
    assert!(outputs.into_iter().map(|output| output.kind).eq(added));
    assert_eq!(scene.drain(), []);
}
