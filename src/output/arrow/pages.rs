//! Column chunks with a dictionary, as Parquet's "Encodings" page defines them. The library's writer builds
//! a dictionary from the rows, which is slow, and loses the unused categories and the order of the others.

use arrow_buffer::ArrowNativeType;
use bytes::Bytes;
use foldhash::HashMap;
use parquet::basic::{Compression, Encoding, Type as Physical};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::file::EncodedColumn;

pub struct DictionaryChunk {
    column: ColumnDescPtr,
    /// The page of the values, and the place of each.
    dictionary: Vec<u8>,
    places: HashMap<Vec<u8>, u32>,
    /// The other pages, each with its number of levels.
    pages: Vec<(Vec<u8>, u32)>,
}

impl DictionaryChunk {
    pub fn new(column: ColumnDescPtr) -> DictionaryChunk {
        DictionaryChunk { column, dictionary: Vec::new(), places: HashMap::default(), pages: Vec::new() }
    }

    /// Adds a value to the dictionary, unless it is there.
    pub fn place_of(&mut self, value: &[u8]) -> u32 {
        self.places.get(value).copied().unwrap_or_else(|| {
            let place = self.places.len() as u32;
            if self.column.physical_type() == Physical::BYTE_ARRAY {
                self.dictionary.extend((value.len() as u32).to_le_bytes());
            }
            self.dictionary.extend(value);
            self.places.insert(value.into(), place);
            place
        })
    }

    /// Appends whole rows: the levels that mark the starts of lists and the nulls, and the places of the values.
    pub fn push_page<L: ArrowNativeType>(
        &mut self,
        repetitions: &[L],
        definitions: &[L],
        places: &[impl ArrowNativeType],
    ) {
        let mut page = Vec::new();
        for (levels, greatest) in
            [(repetitions, self.column.max_rep_level()), (definitions, self.column.max_def_level())]
        {
            if greatest > 0 {
                let packed = pack(levels, bits_for(greatest as usize));
                page.extend((packed.len() as u32).to_le_bytes());
                page.extend(packed);
            }
        }
        let bits = bits_for(self.places.len().max(2) - 1);
        let bits = if bits > 8 { bits.next_multiple_of(8) } else { bits };
        page.push(bits as u8);
        page.extend(pack(places, bits));
        self.pages.push((page, definitions.len().max(places.len()) as u32));
    }

    pub fn finish(self, rows: usize, statistics: Option<Statistics>) -> Result<EncodedColumn> {
        let (mut out, mut zstd) = (TrackedWrite::new(Vec::new()), zstd::bulk::Compressor::new(1)?);
        let (mut writer, mut plain_bytes, mut stored_bytes) = (SerializedPageWriter::new(&mut out), 0, 0);
        let mut write = |plain: &[u8], page: &dyn Fn(Bytes) -> Page| -> Result<i64> {
            let page = page(zstd.compress(plain)?.into());
            let written = writer.write_page(CompressedPage::new(page, plain.len()))?;
            plain_bytes += written.uncompressed_size as i64;
            stored_bytes += written.compressed_size as i64;
            Ok(stored_bytes)
        };
        let data_start = write(&self.dictionary, &|buf| Page::DictionaryPage {
            buf,
            num_values: self.places.len() as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        })?;
        for &(ref plain, num_values) in &self.pages {
            write(plain, &|buf| Page::DataPage {
                buf,
                num_values,
                encoding: Encoding::RLE_DICTIONARY,
                def_level_encoding: Encoding::RLE,
                rep_level_encoding: Encoding::RLE,
                statistics: None,
            })?;
        }
        let mut metadata = ColumnChunkMetaData::builder(self.column)
            .set_compression(Compression::ZSTD(Default::default()))
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
            .set_num_values(self.pages.iter().map(|&(_, values)| i64::from(values)).sum())
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(data_start)
            .set_total_uncompressed_size(plain_bytes)
            .set_total_compressed_size(stored_bytes);
        if let Some(statistics) = statistics {
            metadata = metadata.set_statistics(statistics);
        }
        Ok(EncodedColumn::Bytes { bytes: out.into_inner()?.into(), metadata: metadata.build()?.into(), rows })
    }
}

fn bits_for(greatest: usize) -> usize {
    (usize::BITS - greatest.leading_zeros()) as usize
}

/// One bit-packed run: a header with the count of groups of eight numbers, and then the groups. `bits` is at
/// most 8, or else whole bytes.
fn pack<T: ArrowNativeType>(numbers: &[T], bits: usize) -> Vec<u8> {
    let (groups, mut out) = (numbers.len().div_ceil(8), Vec::new());
    if groups == 0 {
        return out;
    }
    let mut header = 2 * groups + 1;
    while header > 0x7f {
        out.push(header as u8 | 0x80);
        header >>= 7;
    }
    out.push(header as u8);

    let start = out.len();
    out.resize(start + groups * bits + 8, 0);
    // Each word is written whole, and the next over its unused end.
    let room = &mut out[start..];
    let mut put = |at: usize, word: u64| room[at..at + 8].copy_from_slice(&word.to_le_bytes());
    if bits > 8 {
        numbers.iter().enumerate().for_each(|(at, number)| put(at * bits / 8, number.as_usize() as u64));
    } else {
        let mut bytes = Vec::with_capacity(8 * groups);
        bytes.extend(numbers.iter().map(|number| number.as_usize() as u8));
        bytes.resize(8 * groups, 0);
        for (group, &eight) in bytes.as_chunks().0.iter().enumerate() {
            // Neighbours close up: first pairs, then fours, then all eight.
            let close = |word: u64, low: u64, gap: usize| word & low | (word & !low) >> gap;
            let pairs = close(u64::from_le_bytes(eight), 0x00ff_00ff_00ff_00ff, 8 - bits);
            let fours = close(pairs, 0x0000_ffff_0000_ffff, 2 * (8 - bits));
            put(group * bits, close(fours, 0xffff_ffff, 4 * (8 - bits)));
        }
    }
    out.truncate(start + groups * bits);
    out
}
