use skirmish::adapters::tree_blackboard::{Bind, Binder, BoardOnly, KeyQuery, Param, Wait};
use skirmish::blackboard::{Blackboard, KeyType, Query, SchemaDef};
use skirmish::bt_core::{AbortMode, Brain, Node, Tree};

fn main() -> Result<(), Box<dyn std::error::Error>> {
let schema = SchemaDef::new("Guard")
    .key("Distance", KeyType::Float)
    .key("Patience", KeyType::Float)
    .build()?;
let keys = Binder::new(&schema);
let is_far = KeyQuery::new("Distance", Query::AtLeast(6.0)).bind(&keys)?;
let tree = Tree::<BoardOnly<u32>>::new(&Node::selector([
    Node::task(skirmish::bt_core::Idle).named("Chase").when(is_far.aborts(AbortMode::Both)),
    Node::from(Wait::new(Param::key("Patience")).bind(&keys)?),
]))?;

let (mut brain, mut board) = (Brain::new(&tree, 1), Blackboard::new(&schema, 7));
brain.update(&mut board, 0.1);
board.set(schema.key::<f32>("Distance")?, 9.0);
brain.update(&mut board, 0.1);
assert!(brain.active_nodes().any(|node| node.name() == Some("Chase")));
Ok(())
}
