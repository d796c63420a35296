//! Parquet files: finding the wanted columns, and keeping to the limits.

mod column;
mod kind;
mod panics;

use anyhow::{Context, Result, ensure};
use arrow_array::RecordBatch;
use csv_file::{Csv, MOST_BYTES, MOST_COLUMNS, Size, Wanted};
use kind::Kind;
use parquet::basic::Compression;
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use std::fs::File;

const DAMAGED: &str = "it is a Parquet file that is damaged or cut short";
/// As for a column on a device.
const MOST_ROWS: u64 = 1_000_000_000;

/// A column that is to be read.
struct Source<'f> {
    name: &'f str,
    kind: Kind,
    /// Its place among the columns that are stored. A nested one is stored as several.
    leaf: usize,
}

pub fn read(file: File, wanted: Wanted, check: impl Fn(Size) -> Result<()>) -> Result<Csv> {
    let len = file.metadata()?.len();
    ensure!(len <= MOST_BYTES, "it is larger than the limit of {} MiB", MOST_BYTES >> 20);
    let reader = panics::caught(|| SerializedFileReader::new(file).context(DAMAGED))?;
    let mut notes = Vec::new();
    let sources = sources(reader.metadata(), wanted, &mut notes)?;
    let size = panics::caught(|| size(reader.metadata(), &sources, len))?;
    check(size)?;

    let mut columns = Vec::new();
    for source in &sources {
        let column = panics::caught(|| column::read(&reader, source, size, &check));
        let column = column.with_context(|| format!("in the column `{}`", source.name))?;
        columns.push((source.name, column, true));
    }
    Ok(Csv::from_table(RecordBatch::try_from_iter_with_nullable(columns)?, notes))
}

fn sources<'f>(
    metadata: &'f ParquetMetaData,
    wanted: Wanted,
    notes: &mut Vec<String>,
) -> Result<Vec<Source<'f>>> {
    let schema = metadata.file_metadata().schema_descr();
    let fields = schema.root_schema().get_fields();
    ensure!(fields.len() <= MOST_COLUMNS, "it has more columns than the limit of {MOST_COLUMNS}");
    let names: Vec<String> = fields.iter().map(|field| field.name().to_owned()).collect();
    let mut sources = Vec::new();
    for at in wanted.among(&names, notes)?.all {
        let name = fields[at].name();
        let namesakes = names.iter().filter(|other| *other == name).count();
        ensure!(namesakes == 1, "two columns are called `{name}`");
        let kind = Kind::of(&fields[at])?;
        let leaf = (0..schema.num_columns()).find(|leaf| schema.get_column_root_idx(*leaf) == at);
        sources.push(Source { name, kind, leaf: leaf.context(DAMAGED)? });
    }
    Ok(sources)
}

/// What the file says of those columns, if that can be so and is within the limits.
fn size(metadata: &ParquetMetaData, sources: &[Source], file_len: u64) -> Result<Size> {
    let mut rows = 0;
    let mut unpacked = 0;
    for group in metadata.row_groups() {
        rows += u64::try_from(group.num_rows()).context(DAMAGED)?;
        ensure!(rows <= MOST_ROWS, "it has more rows than the limit of {MOST_ROWS}");
        for source in sources {
            let chunk = group.column(source.leaf);
            let (start, len) = chunk.byte_range();
            ensure!(start.saturating_add(len) <= file_len, DAMAGED);
            unpacked += u64::try_from(chunk.uncompressed_size()).context(DAMAGED)?;
            ensure!(
                unpacked <= MOST_BYTES,
                "the columns that are needed unpack to more than the limit of {} MiB",
                MOST_BYTES >> 20
            );
            check_compression(source.name, chunk.compression())?;
        }
    }
    ensure!(rows as i64 == metadata.file_metadata().num_rows(), DAMAGED);
    Ok(Size { rows, columns: sources.len() as u64, text: unpacked })
}

fn check_compression(name: &str, compression: Compression) -> Result<()> {
    let other = match compression {
        Compression::BROTLI(_) => "Brotli",
        Compression::LZ4 | Compression::LZ4_RAW => "LZ4",
        Compression::LZO => "LZO",
        _ => return Ok(()),
    };
    anyhow::bail!(
        "the column `{name}` is compressed with {other}; save it with snappy, zstd or gzip"
    )
}
