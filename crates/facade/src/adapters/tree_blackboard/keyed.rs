//! Nodes that test and write keys.

use skirmish_blackboard::{BoundQuery, KeyError, KeyId, Literal, Query, Schema, Value};
use skirmish_bt_core::{
    AnyCondition, AnyDecorator, AnyTask, Call, Condition, Decorator, Role, Status, Task, Watch,
};

use super::{Bind, Binder, BoardHost, key_signal, show_key};

settings! {
    /// A condition on one key: Unreal's Blackboard decorator, and `Blackboard` in data files.
    KeyQuery {
        /// The key to test.
        key: String,
        /// The test. Default `IsSet`.
        is: Query,
    }
}

settings! {
    /// A condition that two keys of one type are equal; two unset keys are. Invert it for "not
    /// equal". Unreal's CompareBBEntries.
    CompareKeys {
        /// One key.
        a: String,
        /// The other.
        b: String,
    }
}

settings! {
    /// A decorator that repeats its node while a key passes a test, which is checked after each
    /// run.
    ConditionalLoop {
        /// The key to test.
        key: String,
        /// The test. Default `IsSet`.
        is: Query,
    }
}

settings! {
    /// A task that writes a key and succeeds.
    SetKey {
        /// The key to write.
        key: String,
        /// The value. Default `Bool(true)`.
        to: Literal = Literal::Bool(true),
        /// A key of the same type to copy, in place of `to`.
        from: Option<String>,
    }
}

settings! {
    /// A task that makes a key unset, false, zero or empty, and succeeds.
    ClearKey {
        /// The key to clear.
        key: String,
    }
}

/// A condition that the board's schema is the binder's or descends from it. Put it on the root of a
/// dynamic subtree, which then fails for an agent that lacks its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct UsesSchema;

impl KeyQuery {
    /// Tests this key.
    pub fn new(key: impl Into<String>, is: Query) -> Self {
        Self {
            key: key.into(),
            is,
        }
    }
}

impl CompareKeys {
    /// Compares these keys.
    pub fn new(a: impl Into<String>, b: impl Into<String>) -> Self {
        Self {
            a: a.into(),
            b: b.into(),
        }
    }
}

impl ConditionalLoop {
    /// Loops while this key passes.
    pub fn new(key: impl Into<String>, is: Query) -> Self {
        Self {
            key: key.into(),
            is,
        }
    }
}

impl SetKey {
    /// Writes a constant.
    pub fn new(key: impl Into<String>, to: Literal) -> Self {
        Self {
            key: key.into(),
            to,
            from: None,
        }
    }

    /// Copies another key.
    pub fn copy(key: impl Into<String>, from: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            from: Some(from.into()),
            ..Self::default()
        }
    }
}

impl ClearKey {
    /// Clears this key.
    pub fn new(key: impl Into<String>) -> Self {
        Self { key: key.into() }
    }
}

impl<H: BoardHost> Bind<H, AnyCondition<H>> for KeyQuery {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyCondition<H>, KeyError> {
        let query = self.is.bind(keys.schema().find(&self.key)?)?;
        Ok(AnyCondition::new(Described(
            format!("Blackboard({} {:?})", self.key, self.is),
            query,
        )))
    }
}

impl<H: BoardHost> Bind<H, AnyCondition<H>> for CompareKeys {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyCondition<H>, KeyError> {
        let pair = same_type(keys, &self.a, &self.b)?;
        Ok(AnyCondition::new(Described(
            format!("CompareKeys({} == {})", self.a, self.b),
            pair,
        )))
    }
}

impl<H: BoardHost> Bind<H, AnyCondition<H>> for UsesSchema {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyCondition<H>, KeyError> {
        let schema = keys.schema().clone();
        Ok(AnyCondition::new(Described(
            format!("UsesSchema({})", schema.name()),
            schema,
        )))
    }
}

impl<H: BoardHost> Bind<H, AnyDecorator<H>> for ConditionalLoop {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyDecorator<H>, KeyError> {
        let query = self.is.bind(keys.schema().find(&self.key)?)?;
        Ok(AnyDecorator::new(Described(
            format!("ConditionalLoop({} {:?})", self.key, self.is),
            query,
        )))
    }
}

impl<H: BoardHost> Bind<H, AnyTask<H>> for SetKey {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyTask<H>, KeyError> {
        let (source, write) = match &self.from {
            Some(from) => (
                format!("Key({from})"),
                Write::Copy(same_type(keys, &self.key, from)?),
            ),
            None => {
                let key = keys.schema().find(&self.key)?;
                (
                    format!("{:?}", self.to),
                    Write::Constant(key.id(), key.resolve(&self.to, keys.names())?),
                )
            }
        };
        Ok(AnyTask::new(Described(
            format!("SetKey({} = {source})", self.key),
            write,
        )))
    }
}

impl<H: BoardHost> Bind<H, AnyTask<H>> for ClearKey {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyTask<H>, KeyError> {
        let key = keys.schema().find(&self.key)?;
        let write = Write::Constant(key.id(), key.kind().cleared());
        Ok(AnyTask::new(Described(
            format!("ClearKey({})", self.key),
            write,
        )))
    }
}

fn same_type(keys: &Binder<'_>, first: &str, second: &str) -> Result<[KeyId; 2], KeyError> {
    let first = keys.schema().find(first)?;
    let second = keys.schema().find(second)?.expect(&[first.kind()])?;
    // Two Enum keys have the same type only if they list the same variants in the same order.
    if first.variants() != second.variants() {
        return Err(KeyError::OtherVariants {
            key: second.name().into(),
            other: first.name().into(),
        });
    }
    Ok([first.id(), second.id()])
}

/// A bound node, with a description that keeps its key names.
struct Described<T>(String, T);

impl<H: BoardHost> Condition<H> for Described<BoundQuery> {
    fn describe(&self) -> String {
        self.0.clone()
    }

    fn test(&self, call: &mut Call<'_, '_, H>) -> bool {
        call.explain(|call| show_key::<H>(call, self.1.key()));
        self.1.passes(H::board(call))
    }

    fn watch(&self) -> Watch {
        Watch::signals([key_signal(self.1.key())])
    }
}

impl<H: BoardHost> Condition<H> for Described<[KeyId; 2]> {
    fn describe(&self) -> String {
        self.0.clone()
    }

    fn test(&self, call: &mut Call<'_, '_, H>) -> bool {
        call.explain(|call| self.1.map(|key| show_key::<H>(call, key)).join("; "));
        let board = H::board(call);
        board.value(self.1[0]) == board.value(self.1[1])
    }

    fn watch(&self) -> Watch {
        Watch::signals(self.1.map(key_signal))
    }
}

impl<H: BoardHost> Condition<H> for Described<Schema> {
    fn describe(&self) -> String {
        self.0.clone()
    }

    fn test(&self, call: &mut Call<'_, '_, H>) -> bool {
        H::board(call).schema().extends(&self.1)
    }

    fn watch(&self) -> Watch {
        Watch::never()
    }
}

impl<H: BoardHost> Decorator<H> for Described<BoundQuery> {
    type Memory = ();

    fn describe(&self) -> String {
        self.0.clone()
    }

    fn repeat(&self, call: &mut Call<'_, '_, H>, _: &mut ()) -> bool {
        self.1.passes(H::board(call))
    }

    fn role(&self) -> Role {
        Role::Loop
    }
}

enum Write<E> {
    Constant(KeyId, Value<E>),
    Copy([KeyId; 2]),
}

impl<H: BoardHost> Task<H> for Described<Write<H::Entity>> {
    type Memory = ();

    fn describe(&self) -> String {
        self.0.clone()
    }

    fn execute(&self, call: &mut Call<'_, '_, H>, _: &mut ()) -> Status {
        let board = H::board_mut(call);
        let (key, value) = match &self.1 {
            Write::Constant(key, value) => (*key, value.clone()),
            Write::Copy([key, from]) => (*key, board.value(*from).clone()),
        };
        board.set_value(key, value).into()
    }
}
