//! Trees on blackboards, with nodes written as a data file would.
#![cfg(feature = "sim")]

use serde::de::DeserializeOwned;
use skirmish::adapters::tree_blackboard::*;
use skirmish::blackboard::{Blackboard, KeyDef, KeyError, KeyType, Schema, SchemaDef, Value};
use skirmish::bt_core::{AbortMode, AnyCondition, AnyDecorator, AnyTask, Brain, Idle, Node, Tree};

type Game = BoardOnly<u32>;

fn schema() -> Schema {
    let def = SchemaDef::new("Guard")
        .key("Range", KeyType::Float)
        .key("Count", KeyType::Int);
    let def = def
        .key("Target", KeyType::Object)
        .key("Last", KeyType::Object);
    let def = def
        .with(KeyDef::enumeration("Mood", &["Calm", "Angry"]))
        .with(KeyDef::enumeration("Gait", &["Walk", "Run"]));
    def.build().unwrap()
}

fn parse<T: DeserializeOwned>(text: &str) -> ron::error::SpannedResult<T> {
    use ron::extensions::Extensions;
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
        .from_str(text)
}

fn bind<T: DeserializeOwned + Bind<Game, N>, N>(text: &str) -> Result<N, KeyError> {
    parse::<T>(text).unwrap().bind(&Binder::new(&schema()))
}

fn task<T: DeserializeOwned + Bind<Game, AnyTask<Game>>>(text: &str) -> Node<Game> {
    bind::<T, _>(text).unwrap().into()
}

fn decorator<T: DeserializeOwned + Bind<Game, AnyDecorator<Game>>>(
    text: &str,
) -> AnyDecorator<Game> {
    bind::<T, _>(text).unwrap()
}

fn idle(name: &str) -> Node<Game> {
    Node::task(Idle).named(name)
}

struct Agent(Brain<Game>, Blackboard<u32>);

impl Agent {
    fn new(top: Node<Game>) -> Self {
        Self(
            Brain::new(&Tree::new(&top).unwrap(), 0),
            Blackboard::new(&schema(), 0),
        )
    }

    fn set(&mut self, key: &str, value: Value<u32>) -> &mut Self {
        self.1.set_by_name(key, value).unwrap();
        self
    }

    /// What runs after each of this many seconds.
    fn run(&mut self, seconds: usize) -> String {
        let step = |_| {
            self.0.update(&mut self.1, 1.0);
            self.0
                .running_tasks()
                .next()
                .map_or("-", |(task, _)| task.title())
                .to_owned()
        };
        (0..seconds).map(step).collect()
    }
}

#[test]
fn changed_keys_abort_branches() {
    let far: AnyCondition<Game> =
        bind::<KeyQuery, _>(r#"(key: "Range", is: AtLeast(6.0))"#).unwrap();
    let same: AnyCondition<Game> = bind::<CompareKeys, _>(r#"(a: "Target", b: "Last")"#).unwrap();
    let remember = Node::sequence([
        task::<SetKey>(r#"(key: "Last", from: "Target")"#),
        idle("N"),
    ]);
    let mut agent = Agent::new(Node::selector([
        idle("F").when(far.aborts(AbortMode::Both)),
        remember.when(same.aborts(AbortMode::LowerPriority).inverse()),
        idle("R"),
    ]));
    assert_eq!(agent.run(1), "R");
    assert_eq!(agent.set("Target", Value::Object(4)).run(1), "N");
    assert_eq!(agent.set("Range", Value::Float(6.0)).run(1), "F");
    assert_eq!(agent.set("Range", Value::Float(5.0)).run(1), "R");
}

#[test]
fn parameters_are_read_from_keys_on_entry() {
    let wait = task::<Wait>(r#"(seconds: Key("Range"))"#).named("W");
    let mut agent = Agent::new(Node::sequence([
        wait.when(decorator::<Loop>(r#"(passes: Key("Count"))"#)),
        idle("I"),
    ]));
    assert_eq!(
        agent
            .set("Range", Value::Float(3.0))
            .set("Count", Value::Int(2))
            .run(1),
        "W"
    );
    assert_eq!(
        agent
            .set("Range", Value::Float(1.0))
            .set("Count", Value::Int(9))
            .run(4),
        "WWWI"
    );
}

#[test]
fn limits_and_cooldowns_take_turns() {
    for cooldown in [
        decorator::<Cooldown>("(seconds: 3)"),
        decorator::<TagCooldown>(r#"(tag: "t", seconds: 3)"#),
    ] {
        let limited = idle("A")
            .when(decorator::<TimeLimit>("(seconds: 2)"))
            .when(cooldown.aborts(AbortMode::LowerPriority));
        let never = idle("N").when(decorator::<Chance>("(min: 0, max: 0)"));
        assert_eq!(
            Agent::new(Node::selector([never, limited, idle("B")])).run(8),
            "AABBBAAB"
        );
    }
}

#[test]
fn a_conditional_loop_runs_until_its_key_changes() {
    let angry = task::<SetKey>(r#"(key: "Mood", to: Enum("Angry"))"#);
    let sulk = task::<Wait>("(seconds: 1)")
        .named("W")
        .when(decorator::<ConditionalLoop>(r#"(key: "Target")"#));
    let mut agent = Agent::new(Node::sequence([
        angry,
        sulk,
        task::<ClearKey>(r#"(key: "Mood")"#),
        idle("I"),
    ]));
    assert_eq!(agent.set("Target", Value::Object(4)).run(3), "WWW");
    assert_eq!(agent.1.value_by_name("Mood"), Ok(&Value::Enum(1)));
    agent.1.forget(4);
    assert_eq!(agent.run(1), "I");
    assert_eq!(agent.1.value_by_name("Mood"), Ok(&Value::Enum(0)));
}

#[test]
fn a_dynamic_subtree_for_another_schema_fails() {
    let stranger = SchemaDef::new("Cat")
        .key("Range", KeyType::Bool)
        .build()
        .unwrap();
    for (schema, expected) in [(schema(), "S"), (stranger, "B")] {
        let fits: AnyCondition<Game> = UsesSchema.bind(&Binder::new(&schema)).unwrap();
        let subtree = Tree::new(&Node::sequence([idle("S")]).when(fits)).unwrap();
        assert_eq!(
            Agent::new(Node::selector([
                Node::dynamic_subtree("job", Some(subtree)),
                idle("B")
            ]))
            .run(1),
            expected
        );
    }
}

#[test]
fn errors_carry_the_name_at_fault() {
    for (error, name) in [
        (bind::<Wait, _>(r#"(seconds: Key("Rnage"))"#).err(), "Rnage"),
        (bind::<Loop, _>(r#"(passes: Key("Range"))"#).err(), "Range"),
        (
            bind::<KeyQuery, _>(r#"(key: "Mood", is: Is("Sad"))"#).err(),
            "Sad",
        ),
        (
            bind::<CompareKeys, _>(r#"(a: "Range", b: "Count")"#).err(),
            "Count",
        ),
        (
            bind::<SetKey, _>(r#"(key: "Mood", from: "Gait")"#).err(),
            "Gait",
        ),
    ] {
        assert_eq!(error.unwrap().name(), name);
    }
    for text in [
        "(secs: 1)",
        r#"(seconds: "Range")"#,
        r#"(seconds: Key("a", "b"))"#,
        r#"(seconds: Kye("Range"))"#,
        r#"(seconds: ("Range"))"#,
        r#"(seconds: ["Range"])"#,
        "(seconds: true)",
    ] {
        assert!(parse::<Wait>(text).is_err(), "{text}");
    }
}

#[test]
fn parameters_survive_text_and_binary_formats() {
    let mut wait = Wait::new(Param::key("Range"));
    wait.deviation = 0.5.into();
    let text = ron::to_string(&wait).unwrap();
    assert_eq!(text, r#"(seconds:Key("Range"),deviation:0.5)"#);
    assert_eq!(parse(&text), Ok(wait.clone()));
    let unwrapped = format!("#![enable(unwrap_variant_newtypes)] {text}");
    assert_eq!(ron::from_str(&unwrapped), Ok(wait.clone()));
    assert_eq!(
        postcard::from_bytes(&postcard::to_stdvec(&wait).unwrap()),
        Ok(wait)
    );
}
