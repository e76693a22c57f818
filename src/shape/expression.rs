//! The arithmetic of bounds and counts.

/// A decimal is held without its point, as a whole number of its smallest unit.
pub type Int = i128;

/// Arithmetic stops at this magnitude, so that the distance between any two results still fits.
pub const HUGE: Int = 10_i128.pow(36);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Constant(Int),
    /// The present value of the field at this position.
    Field(usize),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// It rounds down, and by 0 it gives 0.
    Divide,
    Power,
    Min,
    Max,
}

impl Operator {
    fn apply(self, left: Int, right: Int) -> Int {
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left.saturating_mul(right),
            Self::Divide => left.checked_div_euclid(right).unwrap_or(0),
            Self::Power => left.saturating_pow(right.clamp(0, 200) as u32),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        };
        result.clamp(-HUGE, HUGE)
    }
}

impl Expr {
    pub fn with(self, operator: Operator, right: Self) -> Self {
        match (self, right) {
            (Self::Constant(left), Self::Constant(right)) => {
                Self::Constant(operator.apply(left, right))
            }
            (left, right) => Self::Binary(operator, Box::new([left, right])),
        }
    }

    /// `values` has one for each field.
    #[inline(always)]
    pub fn value(&self, values: &[Int]) -> Int {
        match self {
            Self::Constant(value) => *value,
            Self::Field(field) => values[*field],
            Self::Binary(operator, sides) => Self::of_both(*operator, sides, values),
        }
    }

    fn of_both(operator: Operator, [left, right]: &[Self; 2], values: &[Int]) -> Int {
        operator.apply(left.value(values), right.value(values))
    }

    pub fn fields(&self) -> Vec<usize> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Field(field) => vec![*field],
            Self::Binary(_, sides) => sides.iter().flat_map(Self::fields).collect(),
        }
    }

    pub fn uses(&self, field: usize) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Field(own) => *own == field,
            Self::Binary(_, sides) => sides.iter().any(|side| side.uses(field)),
        }
    }
}

/// Appends `value`, which has this many decimal `places`.
#[inline(always)]
pub fn write_number(text: &mut Vec<u8>, value: Int, places: u32) {
    match i64::try_from(value) {
        Ok(small) if places == 0 => {
            text.extend_from_slice(itoa::Buffer::new().format(small).as_bytes())
        }
        _ => write_any_number(text, value, places as usize),
    }
}

fn write_any_number(text: &mut Vec<u8>, value: Int, places: usize) {
    text.extend((value < 0).then_some(b'-'));
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(value.unsigned_abs()).as_bytes();
    text.resize(text.len() + (places + 1).saturating_sub(digits.len()), b'0');
    text.extend_from_slice(digits);
    if places > 0 {
        text.insert(text.len() - places, b'.');
    }
}

pub fn number_text(value: Int, places: u32) -> String {
    let mut text = Vec::new();
    write_number(&mut text, value, places);
    String::from_utf8_lossy(&text).into_owned()
}

/// The number in `token`, if it is written plainly and has at most this many decimal `places`.
#[inline(always)]
pub fn read_number(token: &[u8], places: u32) -> Option<Int> {
    let (sign, digits) = token.strip_prefix(b"-").map_or((1, token), |digits| (-1, digits));
    if places > 0 || digits.len() > 18 {
        return read_any_number(digits, places as usize).map(|size| Int::from(sign) * size);
    }
    let mut size = 0;
    for digit in digits.iter().map(|byte| byte.wrapping_sub(b'0')) {
        size = size * 10 + i64::from(Some(digit).filter(|&digit| digit < 10)?);
    }
    (*digits.first()? != b'0' || token.len() == 1).then_some((sign * size).into())
}

fn read_any_number(digits: &[u8], places: usize) -> Option<Int> {
    let (whole, fraction) = match memchr::memchr(b'.', digits) {
        Some(point) => {
            (&digits[..point], Some(&digits[point + 1..]).filter(|rest| !rest.is_empty())?)
        }
        None => (digits, &[][..]),
    };
    let padding = places.checked_sub(fraction.len())?;
    let is_plain = (*whole.first()? != b'0' || whole.len() == 1) && whole.len() + places <= 36;
    let append =
        |size: Int, byte: &u8| byte.is_ascii_digit().then(|| size * 10 + Int::from(byte - b'0'));
    let size = whole.iter().chain(fraction).take_while(|_| is_plain).try_fold(0, append)?;
    is_plain.then(|| size * 10_i128.pow(padding as u32))
}
