//! Messages for people, on standard error.

use std::collections::BTreeSet;
use std::io::{self, Write};

use parking_lot::Mutex;

use super::text::printable;

/// Prints a message. A closed standard error is no reason to fail.
pub fn tell(message: &str) {
    writeln!(io::stderr(), "{message}").ok();
}

/// Says that the result may not be what was meant.
pub fn warn(message: &str) {
    tell_once(format!("warning: {}", printable(message)));
}

/// Says that part of an input was passed over.
pub fn note(message: &str) {
    tell_once(format!("note: {}", printable(message)));
}

/// Files are read several times in a run, and would repeat what there is to say of them.
fn tell_once(message: String) {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut told = TOLD.lock();
    if !told.contains(&message) {
        tell(&message);
        told.insert(message);
    }
}
