//! The commands that answer a level designer's questions with a list.

pub mod bases;
pub mod choke_points;
pub mod distances;

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use serde_json::Value;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
}

/// Prints arrays of numbers under `columns`, which has commas. Null is an empty field.
fn print_csv(columns: &str, rows: impl Iterator<Item = Vec<Value>>) -> Result<()> {
    let mut out = csv::Writer::from_writer(io::stdout().lock());
    out.write_record(columns.split(','))?;
    let field = |value: &Value| if value.is_null() { String::new() } else { value.to_string() };
    rows.into_iter().try_for_each(|row| out.write_record(row.iter().map(field)))?;
    Ok(out.flush()?)
}

fn object(columns: &str, row: Vec<Value>) -> Value {
    columns.split(',').zip(row).collect()
}

/// A row of values of any types.
macro_rules! row {
    ($($value:expr),*) => { vec![$(serde_json::json!($value)),*] };
}
use row;

fn print_json(value: &Value) -> Result<()> {
    Ok(writeln!(io::stdout(), "{value}")?)
}
