fn main() {
    use skirmish::load::{Loader, MemoryFiles};
    use skirmish::nodes::{AnyCondition, Bind, TreeBuilder};
    use skirmish::Fault;

    #[derive(serde::Deserialize)]
    struct IsAbove {
        height: f32,
    }

    impl Bind<(), AnyCondition> for IsAbove {
        fn bind(&self, tree: &mut TreeBuilder<'_>) -> Result<AnyCondition, Fault> {
            let height = self.height;
            Ok(tree.test(&format!("IsAbove({height})"), move |call| call.me.position().y > height))
        }
    }

    let text = r#"(trees: {"Perch": (top: Selector(children: [Idle(when: [IsAbove(height: 3)])]))})"#;
    let mut files = MemoryFiles::default();
    files.insert("perch.ron", text.as_bytes());
    Loader::new().condition::<IsAbove>("IsAbove").load(&files, "perch.ron").unwrap();
}
