//! Writes moves, cells and balls as text. There are hundreds of millions, nearly all small.

use std::sync::LazyLock;

/// The digits of every `i8`, padded to one size, with their count.
static SMALL: LazyLock<[([u8; 7], u8); 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let digits = (byte as i8).to_string().into_bytes();
        (std::array::from_fn(|place| digits.get(place).copied().unwrap_or(0)), digits.len() as u8)
    })
});

/// Appends numbers with a separator between them.
#[inline]
pub fn write_numbers<N>(text: &mut Vec<u8>, numbers: impl IntoIterator<Item = N>, separator: u8)
where
    N: itoa::Integer + TryInto<i8>,
{
    let (start, table) = (text.len(), &*SMALL);
    for number in numbers {
        match number.try_into() {
            // Copying a fixed size and cutting it back needs no branch on the length.
            Ok(small) => {
                let (digits, count) = &table[usize::from(small as u8)];
                let end = text.len() + usize::from(*count);
                text.extend_from_slice(digits);
                text.truncate(end);
            }
            Err(_) => text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        }
        text.push(separator);
    }
    if text.len() > start {
        text.pop();
    }
}

#[test]
fn numbers_read_as_they_are_displayed() {
    let mut text = b"[".to_vec();
    write_numbers(&mut text, [0u8; 0], b' ');
    write_numbers(&mut text, -1001..=1001, b' ');
    assert_eq!(String::from_utf8(text).unwrap(), format!("[{}", crate::text::joined(-1001..=1001, " ")));
}
