//! Fills ordered maps and sets with little generated code.

pub(crate) trait CollectByInserting: Iterator + Sized {
    /// Like `collect`, which for a B-tree compiles a sort and a bulk load for each type of item.
    fn collect_by_inserting<C: Default + Extend<Self::Item>>(self) -> C {
        let mut collection = C::default();
        collection.extend(self);
        collection
    }
}

impl<I: Iterator> CollectByInserting for I {}
