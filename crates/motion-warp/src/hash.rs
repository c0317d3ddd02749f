//! 64-bit FNV-1a. Its values are stored in saves, and it has to run in `const` context.

#[derive(Clone, Copy)]
pub(crate) struct Fnv(pub u64);

impl Fnv {
    pub const START: Self = Self(0xcbf2_9ce4_8422_2325);

    pub const fn bytes(mut self, bytes: &[u8]) -> Self {
        let mut index = 0;
        while index < bytes.len() {
            self.0 = (self.0 ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
            index += 1;
        }
        self
    }

    pub fn word(self, word: u64) -> Self {
        self.bytes(&word.to_le_bytes())
    }

    pub fn floats(self, values: &[f32]) -> Self {
        values
            .iter()
            .fold(self, |hash, value| hash.bytes(&value.to_le_bytes()))
    }
}
