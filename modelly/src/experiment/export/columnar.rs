//! Tables as Parquet files.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::{Compression, ConvertedType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type as Field;

use super::sheet::Sheet;
use crate::experiment::error::{AtPath, Result};
use crate::experiment::folder::{Datum, Draft};
use crate::experiment::results::Type;

/// About how many bytes are held before they are written as a row group.
const GROUP: usize = 16 << 20;

pub(super) struct Parquet {
    draft: Draft,
    writer: SerializedFileWriter<File>,
    columns: Vec<ColumnValues>,
    held: usize,
}

/// Only the lists for the column's type are used.
#[derive(Default)]
struct ColumnValues {
    flags: Vec<bool>,
    integers: Vec<i64>,
    /// Those that are not NaN, which is written as null.
    numbers: Vec<f64>,
    /// For each row, 1 if it has a number and 0 if it is null.
    levels: Vec<i16>,
    texts: Vec<ByteArray>,
}

impl Parquet {
    pub fn new(draft: Draft, columns: &[(&str, Type)]) -> Result<Box<Self>> {
        let file = draft.file.file().try_clone().at(&draft.path)?;
        Ok(Box::new(Self {
            writer: open(file, columns).at(&draft.path)?,
            draft,
            columns: columns.iter().map(|_| ColumnValues::default()).collect(),
            held: 0,
        }))
    }

    fn write_group(&mut self) -> Result<(), ParquetError> {
        let mut group = self.writer.next_row_group()?;
        for values in &mut self.columns {
            let mut column = group.next_column()?.expect("the schema has each column");
            if !values.flags.is_empty() {
                column
                    .typed::<BoolType>()
                    .write_batch(&values.flags, None, None)
            } else if !values.integers.is_empty() {
                column
                    .typed::<Int64Type>()
                    .write_batch(&values.integers, None, None)
            } else if !values.levels.is_empty() {
                column.typed::<DoubleType>().write_batch(
                    &values.numbers,
                    Some(&values.levels),
                    None,
                )
            } else {
                column
                    .typed::<ByteArrayType>()
                    .write_batch(&values.texts, None, None)
            }?;
            column.close()?;
            *values = ColumnValues::default();
        }
        self.held = 0;
        group.close().map(drop)
    }
}

fn open(file: File, columns: &[(&str, Type)]) -> Result<SerializedFileWriter<File>, ParquetError> {
    let field = |&(name, of): &(&str, Type)| {
        let (physical, converted) = match of {
            Type::Flag => (Physical::BOOLEAN, ConvertedType::NONE),
            Type::Integer => (Physical::INT64, ConvertedType::NONE),
            Type::Count => (Physical::INT64, ConvertedType::UINT_64),
            Type::Number => (Physical::DOUBLE, ConvertedType::NONE),
            Type::Text => (Physical::BYTE_ARRAY, ConvertedType::UTF8),
        };
        Field::primitive_type_builder(name, physical)
            .with_converted_type(converted)
            .with_repetition(match of {
                Type::Number => Repetition::OPTIONAL,
                _ => Repetition::REQUIRED,
            })
            .build()
            .map(Arc::new)
    };
    let fields = columns.iter().map(field).collect::<Result<_, _>>()?;
    let schema = Field::group_type_builder("schema")
        .with_fields(fields)
        .build()?;
    // Measurements seldom repeat, so a dictionary of them is only slow.
    let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
    for &(name, _) in columns.iter().filter(|(_, of)| *of == Type::Number) {
        properties = properties.set_column_dictionary_enabled(name.into(), false);
    }
    SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties.build()))
}

impl Sheet for Parquet {
    fn write(&mut self, row: &[Datum<'_>]) -> Result<()> {
        for (values, &cell) in self.columns.iter_mut().zip(row) {
            match cell {
                Datum::Flag(flag) => values.flags.push(flag),
                Datum::Integer(integer) => values.integers.push(integer),
                Datum::Count(count) => values.integers.push(count.cast_signed()),
                Datum::Number(number) if number.is_nan() => values.levels.push(0),
                Datum::Number(number) => {
                    values.levels.push(1);
                    values.numbers.push(number);
                }
                Datum::Text(text) => {
                    // Sharing a repeated text, such as the scenario, saves an allocation.
                    let same = values
                        .texts
                        .last()
                        .filter(|last| last.data() == text.as_bytes());
                    values
                        .texts
                        .push(same.map_or_else(|| text.into(), Clone::clone));
                    self.held += size_of::<ByteArray>() + text.len();
                }
            }
        }
        self.held += 8 * row.len();
        if self.held >= GROUP {
            self.write_group().at(&self.draft.path)?;
        }
        Ok(())
    }

    fn publish(mut self: Box<Self>) -> Result<()> {
        if self.held > 0 {
            self.write_group().at(&self.draft.path)?;
        }
        self.writer.close().at(&self.draft.path)?;
        self.draft.publish()
    }
}
