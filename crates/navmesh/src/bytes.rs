//! The little-endian and variable-length numbers that packed ground and `.nav` files are made of.

use glam::{IVec2, Vec3};

/// Moves the sign into the lowest bit, so that small negative numbers stay short.
#[inline]
pub(crate) fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

#[derive(Default)]
pub(crate) struct Writer(pub Vec<u8>);

impl Writer {
    #[inline]
    pub fn byte(&mut self, value: u8) {
        self.0.push(value);
    }

    /// Seven bits a byte, lowest first.
    #[inline]
    pub fn unsigned(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        self.byte(value as u8);
    }

    #[inline]
    pub fn signed(&mut self, value: i32) {
        self.unsigned(zigzag(value));
    }

    #[inline]
    pub fn long(&mut self, value: u64) {
        self.0.extend_from_slice(&value.to_le_bytes());
    }

    pub fn float(&mut self, value: f32) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn point(&mut self, value: Vec3) {
        value.to_array().into_iter().for_each(|x| self.float(x));
    }

    pub fn pair(&mut self, value: IVec2) {
        self.signed(value.x);
        self.signed(value.y);
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.unsigned(bytes.len() as u32);
        self.0.extend(bytes);
    }

    pub fn list<I>(&mut self, items: I, mut write: impl FnMut(&mut Self, I::Item))
    where
        I: IntoIterator<IntoIter: ExactSizeIterator>,
    {
        let items = items.into_iter();
        self.unsigned(items.len() as u32);
        items.for_each(|item| write(self, item));
    }

    pub fn option<T>(&mut self, item: Option<T>, write: impl FnMut(&mut Self, T)) {
        self.list(item, write);
    }
}

/// Reads what a [`Writer`] wrote. `None` means that the bytes ran out or make no sense.
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    #[inline]
    pub fn byte(&mut self) -> Option<u8> {
        self.array().map(|[byte]| byte)
    }

    #[inline]
    pub fn unsigned(&mut self) -> Option<u32> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }

    #[inline]
    pub fn signed(&mut self) -> Option<i32> {
        let value = self.unsigned()?;
        Some((value >> 1) as i32 ^ -((value & 1) as i32))
    }

    pub fn long(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    /// `None` unless the number is finite.
    pub fn float(&mut self) -> Option<f32> {
        Some(f32::from_le_bytes(self.array()?)).filter(|value| value.is_finite())
    }

    pub fn point(&mut self) -> Option<Vec3> {
        Some(Vec3::new(self.float()?, self.float()?, self.float()?))
    }

    pub fn pair(&mut self) -> Option<IVec2> {
        Some(IVec2::new(self.signed()?, self.signed()?))
    }

    pub fn blob(&mut self) -> Option<&'a [u8]> {
        let length = self.unsigned()?;
        self.0.split_off(..length as usize)
    }

    /// The list grows as items are read, so a corrupt count cannot allocate much.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.unsigned()?).map(|_| read(self)).collect()
    }

    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        match self.byte()? {
            0 => Some(None),
            1 => read(self).map(Some),
            _ => None,
        }
    }
}
