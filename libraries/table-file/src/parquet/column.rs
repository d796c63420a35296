//! One stored column, as an Arrow array of `i64`, `f64` or text.

use super::{DAMAGED, Kind, Source};
use anyhow::{Context, Result, ensure};
use arrow_array::builder::{PrimitiveBuilder, StringBuilder};
use arrow_array::types::{Float64Type as Floats, Int64Type as Wholes};
use arrow_array::{ArrayRef, ArrowPrimitiveType};
use csv_file::{MOST_BYTES, Size};
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FloatType, Int32Type, Int64Type,
};
use parquet::file::reader::FileReader;
use std::sync::Arc;

/// How many rows are decoded at a time.
const BATCH: usize = 8192;

pub(super) fn read(
    file: &dyn FileReader,
    source: &Source,
    size: Size,
    check: &dyn Fn(Size) -> Result<()>,
) -> Result<ArrayRef> {
    let column = Column { file, leaf: source.leaf, rows: size.rows as usize };
    match source.kind {
        Kind::Bool => column.numbers::<BoolType, Wholes>(|x| Ok(i64::from(*x))),
        Kind::I32 => column.numbers::<Int32Type, Wholes>(|x| Ok(i64::from(*x))),
        Kind::U32 => column.numbers::<Int32Type, Wholes>(|x| Ok(i64::from(x.cast_unsigned()))),
        Kind::I64 => column.numbers::<Int64Type, Wholes>(|x| Ok(*x)),
        Kind::U64 => column.numbers::<Int64Type, Wholes>(|x| {
            ensure!(*x >= 0, "{} is too large for an i64; save it as text", x.cast_unsigned());
            Ok(*x)
        }),
        Kind::F32 => column.numbers::<FloatType, Floats>(|x| Ok(f64::from(*x))),
        Kind::F64 => column.numbers::<DoubleType, Floats>(|x| Ok(*x)),
        // What has yet to be read of the other columns is smaller than the whole, which was checked.
        Kind::Text => column.texts(|text| check(Size { columns: 1, text, ..size })),
    }
}

struct Column<'f> {
    file: &'f dyn FileReader,
    leaf: usize,
    rows: usize,
}

impl Column<'_> {
    fn numbers<Stored: DataType, Held: ArrowPrimitiveType>(
        &self,
        convert: impl Fn(&Stored::T) -> Result<Held::Native>,
    ) -> Result<ArrayRef> {
        let mut all = PrimitiveBuilder::<Held>::with_capacity(self.rows);
        self.for_each::<Stored>(|cell| {
            all.append_option(cell.map(&convert).transpose()?);
            Ok(())
        })?;
        Ok(Arc::new(all.finish()))
    }

    /// A dictionary can make a small file into a great deal of text, so `check` is asked as that grows.
    fn texts(&self, check: impl Fn(u64) -> Result<()>) -> Result<ArrayRef> {
        let mut all = StringBuilder::with_capacity(self.rows, 0);
        let mut checked = 1 << 24;
        self.for_each::<ByteArrayType>(|cell| {
            let text = cell.map(|bytes| str::from_utf8(bytes.data())).transpose();
            let text = text.context("its text is not UTF-8")?;
            let len = (all.values_slice().len() + text.map_or(0, str::len)) as u64;
            ensure!(
                len <= MOST_BYTES,
                "its text unpacks to more than the limit of {} MiB",
                MOST_BYTES >> 20
            );
            if len > checked {
                checked = 2 * len;
                check(checked)?;
            }
            all.append_option(text);
            Ok(())
        })?;
        Ok(Arc::new(all.finish()))
    }

    /// Gives `take` each row's value, or `None` for a null.
    fn for_each<Stored: DataType>(
        &self,
        mut take: impl FnMut(Option<&Stored::T>) -> Result<()>,
    ) -> Result<()> {
        for number in 0..self.file.num_row_groups() {
            let group = self.file.get_row_group(number).context(DAMAGED)?;
            let reader = group.get_column_reader(self.leaf).context(DAMAGED)?;
            let mut reader = get_typed_column_reader::<Stored>(reader);
            let mut left = group.metadata().num_rows() as usize;
            while left > 0 {
                // A row's level is 0 if it is null. A column that can have no nulls has no levels.
                let mut levels = Vec::new();
                let mut values = Vec::new();
                let counts =
                    reader.read_records(left.min(BATCH), Some(&mut levels), None, &mut values);
                let (rows, _, _) = counts.context(DAMAGED)?;
                ensure!(rows > 0, DAMAGED);
                let mut values = values.iter();
                for row in 0..rows {
                    let is_null = levels.get(row) == Some(&0);
                    take(if is_null { None } else { Some(values.next().context(DAMAGED)?) })?;
                }
                left -= rows;
            }
        }
        Ok(())
    }
}
