//! The commands that answer a level designer's questions with a list.

pub mod bases;
pub mod choke_points;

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

/// Prints a table of numbers, in which null is an empty field.
fn print_csv(header: &[String], rows: impl Iterator<Item = Vec<Value>>) -> Result<()> {
    let mut out = csv::Writer::from_writer(io::stdout().lock());
    out.write_record(header)?;
    let field = |value: &Value| if value.is_null() { String::new() } else { value.to_string() };
    rows.into_iter().try_for_each(|row| out.write_record(row.iter().map(field)))?;
    Ok(out.flush()?)
}

fn print_json(value: &Value) -> Result<()> {
    Ok(writeln!(io::stdout(), "{value}")?)
}
