//! The name of a group: the value of its one column, or those of several as a line of CSV.

/// Appends the name that is made of `count` values. `write` appends the value with an index.
#[inline]
pub(crate) fn join_values(name: &mut Vec<u8>, count: usize, mut write: impl FnMut(usize, &mut Vec<u8>)) {
    for index in 0..count {
        if index > 0 {
            name.push(b',');
        }
        let start = name.len();
        write(index, name);
        if count > 1 && name[start..].iter().any(|byte| b",\"\r\n".contains(byte)) {
            let value = name.split_off(start);
            let doubled =
                value.iter().flat_map(|byte| std::iter::repeat_n(byte, 1 + usize::from(*byte == b'"')));
            name.extend(b"\"".iter().chain(doubled).chain(b"\""));
        }
    }
}

/// The `count` values that a name is made of.
pub(crate) fn split_values(name: &str, count: usize) -> Vec<String> {
    // Making a reader takes as long as counting a thousand rows.
    if count == 1 || !name.contains('"') {
        return name.splitn(count, ',').chain(std::iter::repeat("")).take(count).map(String::from).collect();
    }
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(name.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    (0..count).map(|index| record.get(index).unwrap_or_default().to_owned()).collect()
}
