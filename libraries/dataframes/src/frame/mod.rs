//! Named columns of one length.

mod group;
mod order;
mod print;

pub use order::{Join, Order};
pub use print::cell;

use crate::{Column, Mask, check_same_device};
use anyhow::{Context, Result, ensure};
use arrow_array::{Array, RecordBatch};
use csv_file::find_column;
use gpu::{Buffer, Device, DeviceSlice};

/// The bytes of a table's own rows, though it may be a slice of a larger one.
pub fn arrow_bytes(table: &RecordBatch) -> usize {
    let columns = table.columns().iter();
    columns.map(|column| column.to_data().get_slice_memory_size().unwrap_or(0)).sum()
}

/// It has at least one column. Cloning one, or choosing among its columns, copies no rows.
#[derive(Clone)]
pub struct Frame(Vec<(String, Column)>);

impl Frame {
    fn new(columns: Vec<(String, Column)>) -> Result<Self> {
        let (_, first) = columns.first().context("a table needs at least one column")?;
        for (at, (name, column)) in columns.iter().enumerate() {
            ensure!(
                columns[..at].iter().all(|(other, _)| other != name),
                "two columns are called `{name}`"
            );
            first
                .check_goes_with(column)
                .with_context(|| format!("`{name}` does not fit the table"))?;
        }
        Ok(Self(columns))
    }

    /// Copies a table to the device. One that does not fit is refused before any of it is copied.
    pub fn from_arrow(device: &Device, table: &RecordBatch) -> Result<Self> {
        device.check_room(arrow_bytes(table) as u128).context("the table is too large")?;
        let (stream, fields) = (device.default_stream().pooled()?, table.schema_ref().fields());
        let upload = |(name, array): (&String, _)| {
            let column = Column::from_arrow(&stream, array)
                .with_context(|| format!("cannot use `{name}`"))?;
            Ok((name.clone(), column))
        };
        let names = fields.iter().map(|field| field.name());
        Self::new(
            names
                .zip(table.columns().iter().map(AsRef::as_ref))
                .map(upload)
                .collect::<Result<_>>()?,
        )
    }

    /// Copies the whole table to the host.
    pub fn to_arrow(&self) -> Result<RecordBatch> {
        let columns = self.0.iter().map(|(name, column)| Ok((name, column.to_arrow()?, true)));
        Ok(RecordBatch::try_from_iter_with_nullable(columns.collect::<Result<Vec<_>>>()?)?)
    }

    /// How many rows each column has.
    pub fn rows(&self) -> usize {
        self.0[0].1.len()
    }

    /// The memory that its columns take on the device.
    pub fn num_bytes(&self) -> usize {
        self.0.iter().map(|(_, column)| column.num_bytes()).sum()
    }

    /// The columns' names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    fn named(&self, name: &str) -> Result<&(String, Column)> {
        Ok(&self.0[find_column(self.names(), name)?])
    }

    /// The column of that name. Case matters only if two names differ in nothing else.
    pub fn column(&self, name: &str) -> Result<&Column> {
        Ok(&self.named(name)?.1)
    }

    /// Only those columns, in that order.
    pub fn select(&self, names: &[&str]) -> Result<Self> {
        Self::new(names.iter().map(|name| self.named(name).cloned()).collect::<Result<_>>()?)
    }

    /// All but those columns.
    pub fn drop_columns(&self, names: &[&str]) -> Result<Self> {
        let dropped = self.select(names)?;
        Self::new(
            self.0
                .iter()
                .filter(|(name, _)| dropped.names().all(|other| other != name))
                .cloned()
                .collect(),
        )
    }

    /// The same table, with one column under another name.
    pub fn rename(&self, old: &str, new: &str) -> Result<Self> {
        let mut columns = self.0.clone();
        columns[find_column(self.names(), old)?].0 = new.into();
        Self::new(columns)
    }

    /// Adds a column at the end, or replaces the one of that name.
    pub fn with_column(&self, name: &str, column: Column) -> Result<Self> {
        self.0[0]
            .1
            .check_goes_with(&column)
            .with_context(|| format!("`{name}` does not fit the table"))?;
        let mut columns = self.0.clone();
        match columns.iter_mut().find(|(other, _)| other == name) {
            Some((_, old)) => *old = column,
            None => columns.push((name.into(), column)),
        }
        Self::new(columns)
    }

    /// The marked rows, in their order.
    pub fn filter(&self, mask: &Mask) -> Result<Self> {
        check_same_device(&self.0[0].1.stream, &mask.stream)?;
        ensure!(
            mask.len == self.rows(),
            "the table has {} rows, and the mask {}",
            self.rows(),
            mask.len
        );
        self.take(&mask.listed()?)
    }

    fn take(&self, rows: &Buffer<u32>) -> Result<Self> {
        let take =
            |(name, column): &(String, Column)| Ok((name.clone(), column.take(&rows.as_view())?));
        Ok(Self(self.0.iter().map(take).collect::<Result<_>>()?))
    }

    /// The first `rows` rows, or all if there are fewer.
    pub fn head(&self, rows: usize) -> Result<Self> {
        self.take(&order::numbered(&self.0[0].1.stream, rows.min(self.rows()))?)
    }
}
