fn main() {
    use skirmish::load::{Loader, MemoryFiles};

    let mut files = MemoryFiles::default();
    files.insert("guard.ron", r#"(trees: {"Guard": (top: Selector(children: [Wiat]))})"#.as_bytes());
    let error = Loader::<()>::new().load(&files, "guard.ron").err().unwrap();
    assert_eq!(error.to_string(), "guard.ron:1:45: unknown task `Wiat`; did you mean `Wait`?");
}
