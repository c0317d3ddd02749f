//! Reads accessors, which may be interleaved, sparse or quantised.

use ::gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use ::gltf::json::buffer::View;
use ::gltf::json::validation::Checked;
use ::gltf::json::{Accessor, Index};

use super::{Document, in_item, item, missing, slice};
use crate::Cause;
use crate::error::check_limit;

/// How the elements of an array lie in a buffer view.
#[derive(Clone, Copy)]
struct Layout {
    view: Index<View>,
    offset: u64,
    count: u64,
    component: ComponentType,
    normalized: bool,
}

impl Document {
    /// An accessor's declared number of elements.
    pub(super) fn count(&self, index: Index<Accessor>) -> Result<u64, Cause> {
        Ok(item("accessor", &self.root.accessors, index.value())?
            .count
            .0)
    }

    /// Reads an accessor of at most `limit` elements, each `N` numbers passed through `convert`.
    ///
    /// The numbers come as `f64`, which holds every component type exactly.
    pub(super) fn read<const N: usize, T>(
        &self,
        index: Index<Accessor>,
        (what, limit): (&'static str, u64),
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        let accessor = item("accessor", &self.root.accessors, index.value())?;
        check_limit(what, accessor.count.0, limit)?;
        self.read_checked(accessor, convert)
            .map_err(|cause| in_item(format_args!("accessor {index}"), cause))
    }

    fn read_checked<const N: usize, T>(
        &self,
        accessor: &Accessor,
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        let (Checked::Valid(GenericComponentType(component)), Checked::Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(Cause::Malformed("its type is unknown".to_owned()));
        };
        if shape.multiplicity() != N {
            let found = shape.multiplicity();
            return Err(Cause::Malformed(format!(
                "its elements have {found} numbers, not {N}"
            )));
        }
        let (count, normalized) = (accessor.count.0, accessor.normalized);
        let mut values: Vec<T> = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.unwrap_or_default().0;
                self.elements(Layout {
                    view,
                    offset,
                    count,
                    component,
                    normalized,
                })?
                .map(&convert)
                .collect()
            }
            None => (0..count).map(|_| convert([0.0; N])).collect(),
        };
        let Some(sparse) = &accessor.sparse else {
            return Ok(values);
        };
        let Checked::Valid(IndexComponentType(index_component)) = sparse.indices.component_type
        else {
            return Err(Cause::Malformed(
                "the type of its sparse indices is unknown".to_owned(),
            ));
        };
        let replacements = Layout {
            view: sparse.values.buffer_view,
            offset: sparse.values.byte_offset.0,
            count: sparse.count.0,
            component,
            normalized,
        };
        let places = Layout {
            view: sparse.indices.buffer_view,
            offset: sparse.indices.byte_offset.0,
            component: index_component,
            normalized: false,
            ..replacements
        };
        for ([place], value) in self.elements(places)?.zip(self.elements(replacements)?) {
            let place = place as usize;
            *values
                .get_mut(place)
                .ok_or_else(|| missing("element", place))? = convert(value);
        }
        Ok(values)
    }

    fn elements<const N: usize>(
        &self,
        layout: Layout,
    ) -> Result<impl Iterator<Item = [f64; N]>, Cause> {
        let view = item("buffer view", &self.root.buffer_views, layout.view.value())?;
        let size = layout.component.size();
        let stride = usize::from(view.byte_stride).max(size * N);
        let length = match layout.count.checked_sub(1) {
            Some(steps) => steps
                .saturating_mul(stride as u64)
                .saturating_add((size * N) as u64),
            None => 0,
        };
        let bytes = self.view(layout.view.value())?;
        let bytes = slice(bytes, layout.offset, length).ok_or_else(|| {
            let (view, length) = (layout.view, bytes.len());
            Cause::Malformed(format!(
                "it runs past the end of buffer view {view}, which has {length} bytes"
            ))
        })?;
        Ok(bytes
            .chunks(stride)
            .map(move |element| std::array::from_fn(|at| number(&element[at * size..], layout))))
    }
}

fn number(bytes: &[u8], layout: Layout) -> f64 {
    let two = || [bytes[0], bytes[1]];
    let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
    let value = match layout.component {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes(two()).into(),
        ComponentType::U16 => u16::from_le_bytes(two()).into(),
        ComponentType::U32 => u32::from_le_bytes(four()).into(),
        ComponentType::F32 => f32::from_le_bytes(four()).into(),
    };
    if layout.normalized {
        normalize(value, layout.component)
    } else {
        value
    }
}

/// Converts an integer of a normalized accessor to the fraction that it encodes.
pub(super) fn normalize(value: f64, component: ComponentType) -> f64 {
    let full_scale: f64 = match component {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 | ComponentType::F32 => return value,
    };
    (value / full_scale).max(-1.0)
}
