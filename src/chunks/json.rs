//! A definition's JSON, which is a stored format.

use serde::{Deserialize, Serialize};

use super::{ChunkError, ChunkGridDefinition};

#[derive(Serialize, Deserialize)]
struct Payload {
    cell: [f64; 3],
    #[serde(default)]
    planar: bool,
    #[serde(default)]
    ring: Whole,
    #[serde(default)]
    retire: f64,
    #[serde(default)]
    anchor: [Whole; 3],
    #[serde(default, skip_serializing_if = "is_off")]
    lead: f64,
    #[serde(default, skip_serializing_if = "is_off")]
    reach: f64,
}

/// An integer, which some writers spell `3.0`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(try_from = "f64")]
struct Whole(i32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = Some(number as i32).filter(|&whole| f64::from(whole) == number);
        whole.map(Self).ok_or_else(|| format!("{number:?} is not a whole number of 32 bits"))
    }
}

fn is_off(amount: &f64) -> bool {
    *amount <= 0.0
}

impl ChunkGridDefinition {
    /// Its JSON. Every number of a [valid](Self::validate) definition reads back exactly.
    pub fn to_json(&self) -> String {
        let payload = Payload {
            cell: self.cell_size,
            planar: self.planar,
            ring: Whole(self.ring),
            retire: self.retire_seconds,
            anchor: self.anchor.axes().map(Whole),
            lead: self.lead_seconds,
            reach: self.reach,
        };
        serde_json::to_string(&payload).expect("plain data always serializes")
    }

    /// Reads an object with a positive `cell`. A missing `planar` is false, a missing number is 0
    /// and unknown keys are ignored. The rest is left to [`validate`](Self::validate).
    pub fn from_json(json: &str) -> Result<Self, ChunkError> {
        let json = json.trim_start_matches('\u{feff}');
        // Serde would take an array for the fields in their order.
        if !json.trim_start().starts_with('{') {
            return Err(ChunkError::Payload("the text is not a JSON object".to_owned()));
        }
        let payload: Payload =
            serde_json::from_str(json).map_err(|error| ChunkError::Payload(error.to_string()))?;
        let definition = Self {
            cell_size: payload.cell,
            planar: payload.planar,
            ring: payload.ring.0,
            retire_seconds: payload.retire,
            anchor: payload.anchor.map(|Whole(at)| at).into(),
            lead_seconds: payload.lead,
            reach: payload.reach,
        };
        match definition.check_cell_size() {
            Ok(()) => Ok(definition),
            Err(_) => {
                Err(ChunkError::Payload(format!("`cell` {:?} is not positive", payload.cell)))
            }
        }
    }
}
