//! Object-safe forms of the node traits, and the storage of their memory.

use std::any::{Any, TypeId};

use crate::{
    Abort, Call, Decorator, Host, Memory, Outcome, Role, Service, Status, Task, Watch,
    ticking::Ticking,
};

/// All of one brain's node memory of one type.
pub(crate) trait Cell: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn Cell>;
    #[cfg(feature = "serde")]
    fn save(&self, bytes: Vec<u8>) -> postcard::Result<Vec<u8>>;
    /// Reads as many values as it holds, and returns the bytes that follow.
    #[cfg(feature = "serde")]
    fn load<'b>(&mut self, bytes: &'b [u8]) -> postcard::Result<&'b [u8]>;
    /// One value, with the names of its fields.
    #[cfg(feature = "serde")]
    fn save_named(&self, index: u16) -> Result<Vec<u8>, rmp_serde::encode::Error>;
    #[cfg(feature = "serde")]
    fn load_named(&mut self, index: u16, bytes: &[u8]) -> Result<(), rmp_serde::decode::Error>;
}

/// Most types of memory have one user in a tree, and that needs no second allocation.
#[derive(Clone)]
enum Values<M> {
    One([M; 1]),
    Many(Box<[M]>),
}

impl<M> Values<M> {
    #[cfg(feature = "serde")]
    fn as_slice(&self) -> &[M] {
        match self {
            Self::One(values) => values,
            Self::Many(values) => values,
        }
    }

    #[inline]
    fn as_mut_slice(&mut self) -> &mut [M] {
        match self {
            Self::One(values) => values,
            Self::Many(values) => values,
        }
    }
}

impl<M: Memory> Cell for Values<M> {
    fn duplicate(&self) -> Box<dyn Cell> {
        Box::new(self.clone())
    }

    #[cfg(feature = "serde")]
    fn save(&self, bytes: Vec<u8>) -> postcard::Result<Vec<u8>> {
        self.as_slice()
            .iter()
            .try_fold(bytes, |bytes, memory| postcard::to_extend(memory, bytes))
    }

    #[cfg(feature = "serde")]
    fn load<'b>(&mut self, mut bytes: &'b [u8]) -> postcard::Result<&'b [u8]> {
        for memory in self.as_mut_slice() {
            (*memory, bytes) = postcard::take_from_bytes(bytes)?;
        }
        Ok(bytes)
    }

    #[cfg(feature = "serde")]
    fn save_named(&self, index: u16) -> Result<Vec<u8>, rmp_serde::encode::Error> {
        rmp_serde::to_vec_named(&self.as_slice()[usize::from(index)])
    }

    #[cfg(feature = "serde")]
    fn load_named(&mut self, index: u16, bytes: &[u8]) -> Result<(), rmp_serde::decode::Error> {
        rmp_serde::from_slice(bytes).map(|memory| self.as_mut_slice()[usize::from(index)] = memory)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct MemoryType {
    pub id: TypeId,
    pub create: fn(usize) -> Box<dyn Cell>,
}

impl MemoryType {
    fn of<M: Memory>() -> Option<Self> {
        let create = |count| -> Box<dyn Cell> {
            Box::new(match count {
                1 => Values::One([M::default()]),
                _ => Values::Many(vec![M::default(); count].into()),
            })
        };
        (size_of::<M>() > 0).then_some(Self {
            id: TypeId::of::<M>(),
            create,
        })
    }
}

/// Where a node's memory is.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub cell: u16,
    pub index: u16,
}

/// The slot of a node without memory, which names no cell.
impl Default for Slot {
    fn default() -> Self {
        let (cell, index) = (u16::MAX, 0);
        Self { cell, index }
    }
}

pub(crate) struct MemoryRef<'a>(pub &'a mut [Box<dyn Cell>], pub Slot);

impl MemoryRef<'_> {
    #[inline]
    fn with<M: Memory, R>(self, work: impl FnOnce(&mut M) -> R) -> R {
        if size_of::<M>() == 0 {
            return work(&mut M::default());
        }
        let cell: &mut dyn Any = &mut *self.0[usize::from(self.1.cell)];
        let values = cell
            .downcast_mut::<Values<M>>()
            .expect("slots are laid out by type");
        work(&mut values.as_mut_slice()[usize::from(self.1.index)])
    }
}

/// What building a tree needs to know about any kind of node.
pub(crate) struct Metadata {
    pub description: String,
    pub memory: Option<MemoryType>,
    pub check: Result<(), String>,
}

pub(crate) trait ErasedTask<H: Host>: Send + Sync {
    fn metadata(&self) -> Metadata;
    fn ticking(&self) -> Ticking;
    fn keeps_memory(&self) -> bool;
    fn execute(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) -> Status;
    fn tick(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, dt: f32) -> Status;
    fn abort(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) -> Abort;
    fn tick_abort(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, dt: f32) -> Abort;
    fn finished(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, outcome: Outcome);
}

impl<H: Host, T: Task<H>> ErasedTask<H> for T {
    fn metadata(&self) -> Metadata {
        Metadata {
            description: self.describe(),
            memory: MemoryType::of::<T::Memory>(),
            check: self.check(),
        }
    }
    fn ticking(&self) -> Ticking {
        Ticking::of(|| self.ticks())
    }
    fn keeps_memory(&self) -> bool {
        Task::keeps_memory(self)
    }
    fn execute(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) -> Status {
        memory_ref.with(|memory| {
            if !Task::keeps_memory(self) {
                *memory = T::Memory::default();
            }
            Task::execute(self, call, memory)
        })
    }
    fn tick(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, dt: f32) -> Status {
        let status = memory_ref.with(|memory| Task::tick(self, call, memory, dt));
        // Comparing types distinguishes this task from one that it wraps and forwards its ticks to.
        if call.task_without_tick == Some(TypeId::of::<T>()) {
            call.sleeps = true;
        }
        status
    }
    fn abort(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) -> Abort {
        memory_ref.with(|memory| Task::abort(self, call, memory))
    }
    fn tick_abort(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, dt: f32) -> Abort {
        memory_ref.with(|memory| Task::tick_abort(self, call, memory, dt))
    }
    fn finished(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, outcome: Outcome) {
        memory_ref.with(|memory| Task::finished(self, call, memory, outcome));
    }
}

pub(crate) trait ErasedDecorator<H: Host>: Send + Sync {
    fn metadata(&self) -> (Metadata, Role, Watch);
    fn test(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) -> bool;
    fn enter(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>);
    fn leave(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, outcome: Outcome);
    fn repeat(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) -> bool;
}

impl<H: Host, D: Decorator<H>> ErasedDecorator<H> for D {
    fn metadata(&self) -> (Metadata, Role, Watch) {
        let metadata = Metadata {
            description: self.describe(),
            memory: MemoryType::of::<D::Memory>(),
            check: self.check(),
        };
        (metadata, self.role(), self.watch())
    }
    fn test(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) -> bool {
        memory_ref.with(|memory| Decorator::test(self, call, memory))
    }
    fn enter(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) {
        memory_ref.with(|memory| Decorator::enter(self, call, memory));
    }
    fn leave(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, outcome: Outcome) {
        memory_ref.with(|memory| Decorator::leave(self, call, memory, outcome));
    }
    fn repeat(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) -> bool {
        memory_ref.with(|memory| Decorator::repeat(self, call, memory))
    }
}

pub(crate) trait ErasedService<H: Host>: Send + Sync {
    fn metadata(&self) -> Metadata;
    fn search_start(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>);
    fn activate(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>);
    fn tick(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, dt: f32);
    fn deactivate(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>);
}

impl<H: Host, S: Service<H>> ErasedService<H> for S {
    fn metadata(&self) -> Metadata {
        Metadata {
            description: self.describe(),
            memory: MemoryType::of::<S::Memory>(),
            check: self.check(),
        }
    }
    fn search_start(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) {
        memory_ref.with(|memory| Service::search_start(self, call, memory));
    }
    fn activate(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) {
        memory_ref.with(|memory| Service::activate(self, call, memory));
    }
    fn tick(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>, dt: f32) {
        memory_ref.with(|memory| Service::tick(self, call, memory, dt));
    }
    fn deactivate(&self, call: &mut Call<'_, '_, H>, memory_ref: MemoryRef<'_>) {
        memory_ref.with(|memory| Service::deactivate(self, call, memory));
    }
}
