//! NumPy files. The first axis of an array is its rows, and arrays with as many rows stand side by side in a table.

mod array;
mod speller;
mod table;

use std::fs::File;
use std::io::{self, Read};

use zip::ZipArchive;

use self::array::{Array, ArrayHeader, Bytes};
pub(crate) use self::table::ArrayTable;
use super::tables::{damaged, no_table};
use crate::input::source::text::FilePart;
use crate::input::{
    Flags, InputError, LineError, MAX_COLUMNS, MAX_RECORD_BYTES, MAX_ROWS_BYTES, Question, RowPath,
    TextStream,
};

/// A file of which only the headers have been read, so that limits apply before memory is spent.
pub(crate) struct NumpyFile<'a> {
    headers: Vec<ArrayHeader>,
    store: Store<'a>,
}

enum Store<'a> {
    /// An `.npy` file, just after its header.
    Npy(TextStream<'a>),
    Npz(ZipArchive<File>),
}

impl<'a> NumpyFile<'a> {
    pub fn npy(mut stream: TextStream<'a>) -> io::Result<NumpyFile<'a>> {
        Ok(NumpyFile { headers: vec![ArrayHeader::read("array", &mut stream)?], store: Store::Npy(stream) })
    }

    /// `None` if the archive holds other files than arrays.
    pub fn npz(mut zip: ZipArchive<File>) -> io::Result<Option<NumpyFile<'a>>> {
        let mut headers = Vec::new();
        for index in 0..zip.len() {
            let member = zip.by_index(index).map_err(damaged)?;
            let name = String::from_utf8_lossy(member.name_raw()).into_owned();
            let Some(name) = name.strip_suffix(".npy") else { return Ok(None) };
            headers.push(ArrayHeader::read(name, member)?);
        }
        Ok(Some(NumpyFile { headers, store: Store::Npz(zip) }))
    }

    /// The table of the arrays that `path` names, or else all tables.
    pub fn tables(mut self, path: Option<&RowPath>) -> Result<Vec<ArrayTable>, InputError> {
        let (groups, is_choice) = match path {
            Some(path) => (vec![self.named(&path.0)?], true),
            None => self.by_length()?,
        };
        let is_held = |&&index: &&usize| self.part_of_file(index).is_none();
        let held = groups.iter().flatten().filter(is_held).map(|&index| self.headers[index].bytes());
        if held.fold(0, usize::saturating_add) > MAX_ROWS_BYTES {
            let limit = MAX_ROWS_BYTES >> 20;
            return Err(io::Error::other(format!("its arrays are past the limit of {limit} MiB")).into());
        }
        let table = |group: &Vec<usize>| {
            let arrays = group.iter().map(|&index| self.load(index)).collect::<io::Result<_>>()?;
            Ok(ArrayTable::new(arrays, is_choice.then(|| RowPath(self.names(group)))))
        };
        groups.iter().map(table).collect()
    }

    /// The arrays in a list of `names`. A name may itself hold a comma, so the longest that fits is taken.
    fn named(&self, names: &str) -> Result<Vec<usize>, InputError> {
        let (parts, mut group, mut start) = (Vec::from_iter(names.split(',')), Vec::new(), 0);
        while start < parts.len() {
            let place =
                |end: usize| self.headers.iter().position(|it| it.name == parts[start..end].join(","));
            let found = (start + 1..=parts.len()).rev().find_map(|end| Some((place(end)?, end)));
            let known = self.headers.iter().map(|header| &header.name);
            let (index, end) = found.ok_or_else(|| no_table(parts[start], "arrays", known))?;
            group.push(index);
            start = end;
        }
        if group.iter().any(|&index| self.headers[index].rows != self.headers[group[0]].rows) {
            return Err(InputError::NoRows {
                path: names.into(),
                hint: "those arrays differ in length".into(),
            });
        }
        self.check(&group).map(|()| group)
    }

    /// The arrays of each length, and whether there are several lengths. An array that can't be read may hold
    /// boards, so it is left out only if it is a single value, such as a dict of settings.
    fn by_length(&self) -> Result<(Vec<Vec<usize>>, bool), InputError> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, header) in self.headers.iter().enumerate() {
            match groups.iter_mut().find(|group| self.headers[group[0]].rows == header.rows) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        let is_choice = groups.len() > 1;
        let is_setting = |&index: &usize| self.headers[index].rows <= 1 && self.headers[index].items <= 1;
        groups.retain(|group| !is_choice || !group.iter().all(is_setting) || self.check(group).is_ok());
        let Some(fault) = groups.iter().find_map(|group| self.check(group).err()) else {
            return Ok((groups, is_choice));
        };
        groups.iter_mut().for_each(|group| group.retain(|&index| self.check(&[index]).is_ok()));
        groups.retain(|group| !group.iter().all(is_setting) && self.check(group).is_ok());
        let offer = |group: &Vec<usize>| (Flags::of("rows", self.names(group)), "only those arrays".into());
        Err(if groups.is_empty() {
            fault
        } else {
            Question::new(fault.to_string(), groups.iter().map(offer)).into()
        })
    }

    fn names(&self, group: &[usize]) -> String {
        Vec::from_iter(group.iter().map(|&index| &*self.headers[index].name)).join(",")
    }

    /// Fails if some arrays can't be read as one table.
    fn check(&self, group: &[usize]) -> Result<(), InputError> {
        let headers = || group.iter().map(|&index| &self.headers[index]);
        let sum = |of: fn(&ArrayHeader) -> usize| headers().map(of).fold(0, usize::saturating_add);
        headers().try_for_each(|header| header.format().map(drop))?;
        if sum(ArrayHeader::columns) > MAX_COLUMNS {
            Err(LineError::ManyColumns.at(1))
        // As text, a value takes two bytes at the least.
        } else if sum(|header| header.items.saturating_mul(header.width.max(2))) > MAX_RECORD_BYTES {
            Err(LineError::LongRecord.at(2))
        } else {
            Ok(())
        }
    }

    /// The values of an array, if they lie row by row in a plain file. They then need not be held.
    fn part_of_file(&self, index: usize) -> Option<FilePart> {
        match (&self.store, &self.headers[index]) {
            (Store::Npy(stream), header) if !header.is_fortran => {
                Some(stream.file.as_ref()?.after(header.len))
            }
            _ => None,
        }
    }

    fn load(&mut self, index: usize) -> io::Result<Array> {
        let (header, part) = (self.headers[index].clone(), self.part_of_file(index));
        let hold = |reader: &mut dyn Read| {
            let mut bytes = Vec::with_capacity(header.bytes() + 1);
            reader.take(header.bytes() as u64 + 1).read_to_end(&mut bytes).map(|_| Bytes::Held(bytes))
        };
        let bytes = match (part, &mut self.store) {
            (Some(part), _) => Bytes::File(part),
            (None, Store::Npy(stream)) => hold(stream)?,
            (None, Store::Npz(zip)) => {
                let mut member = zip.by_index(index).map_err(damaged)?;
                io::copy(&mut (&mut member).take(header.len), &mut io::sink())?;
                hold(&mut member).map_err(damaged)?
            }
        };
        Array::new(header, bytes)
    }
}
