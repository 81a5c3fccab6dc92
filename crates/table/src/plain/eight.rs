//! Eight characters at once, in one integer.

/// Eight bytes of text, the first one lowest, in which each digit is its value.
#[derive(Clone, Copy)]
pub(super) struct Eight(pub u64);

impl Eight {
    pub const EACH: u64 = 0x0101_0101_0101_0101;

    #[inline(always)]
    pub fn of(text: u64) -> Self {
        Self(text ^ (Self::EACH * 0x30))
    }

    #[inline(always)]
    pub fn at(bytes: &[u8], at: usize) -> Self {
        Self::of(u64::from_le_bytes(eight_bytes(bytes, at)))
    }

    /// With a zero in place of the sign.
    #[inline(always)]
    pub fn without_sign(self, is_negative: bool) -> Self {
        Self(self.0 & !(0xff * u64::from(is_negative)))
    }

    /// The top bits of the bytes that are no digits. Past one that is not ASCII, there may be more.
    #[inline(always)]
    pub fn others(self) -> u64 {
        (self.0.wrapping_add(Self::EACH * 0x76) | self.0) & (Self::EACH * 0x80)
    }

    /// How many digits it starts with.
    #[inline(always)]
    pub fn run(self) -> usize {
        self.others().trailing_zeros() as usize / 8
    }

    /// The number that its first `count` digits make.
    #[inline(always)]
    pub fn value(self, count: usize) -> u64 {
        let ones = self.0.unbounded_shl(64 - 8 * count as u32);
        let tens = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let thousands = (tens.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        thousands.wrapping_mul(10_000 << 32 | 1) >> 32
    }

    /// With the byte `at` taken out, and a zero put first.
    #[inline(always)]
    pub fn without(self, at: usize) -> Self {
        let before = (1 << (8 * at)) - 1;
        Self((self.0 & before) << 8 | self.0 & !before << 8)
    }
}

/// The bytes from `at` on, filled up with zeros past the end.
#[inline(always)]
pub(crate) fn eight_bytes(bytes: &[u8], at: usize) -> [u8; 8] {
    #[cold]
    fn padded(bytes: &[u8], at: usize) -> [u8; 8] {
        std::array::from_fn(|offset| bytes.get(at + offset).copied().unwrap_or(0))
    }
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().unwrap_or_else(|| padded(bytes, at))
}
