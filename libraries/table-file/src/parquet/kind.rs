//! Which of Parquet's types a column can hold.

use anyhow::{Result, bail};
use parquet::basic::{ConvertedType as Converted, LogicalType as Logical, Type as Physical};
use parquet::schema::types::Type;

/// How a column's values are stored.
#[derive(Clone, Copy)]
pub enum Kind {
    Bool,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
    Text,
}

impl Kind {
    pub fn of(field: &Type) -> Result<Self> {
        let refuse = |ty: &str| {
            bail!(
                "the column `{}` is of type {ty}, and only whole numbers, f32, f64, booleans and text are read; convert it, or leave it out",
                field.name()
            )
        };
        let info = field.get_basic_info();
        if field.is_group() {
            return refuse(match info.converted_type() {
                Converted::LIST => "list",
                Converted::MAP | Converted::MAP_KEY_VALUE => "map",
                _ => "struct",
            });
        }
        if info.has_repetition() && info.repetition() == parquet::basic::Repetition::REPEATED {
            return refuse("list");
        }
        // Older writers give only a "converted" type, and these have none.
        match info.logical_type_ref() {
            Some(Logical::Timestamp { .. }) => return refuse("timestamp"),
            Some(Logical::Time { .. }) => return refuse("time"),
            Some(Logical::Float16) => return refuse("f16"),
            Some(Logical::Uuid) => return refuse("UUID"),
            _ => {}
        }
        Ok(match (field.get_physical_type(), info.converted_type()) {
            (Physical::BOOLEAN, _) => Self::Bool,
            (Physical::FLOAT, _) => Self::F32,
            (Physical::DOUBLE, _) => Self::F64,
            (_, Converted::INT_8 | Converted::INT_16 | Converted::INT_32) => Self::I32,
            (_, Converted::UINT_8 | Converted::UINT_16 | Converted::UINT_32) => Self::U32,
            (Physical::INT32, Converted::NONE) => Self::I32,
            (Physical::INT64, Converted::NONE | Converted::INT_64) => Self::I64,
            (_, Converted::UINT_64) => Self::U64,
            (_, Converted::UTF8 | Converted::ENUM | Converted::JSON) => Self::Text,
            (Physical::INT96, _) => return refuse("timestamp"),
            (_, Converted::NONE) => return refuse("binary"),
            (_, other) => return refuse(&other.to_string().to_lowercase()),
        })
    }
}
