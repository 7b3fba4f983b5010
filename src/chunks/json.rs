//! A definition's JSON, which is a stored format.

use super::{ChunkError, ChunkGridDefinition};
use crate::error::Error;
use crate::text::decoded;
use crate::vocabulary::{JsonLine, JsonObject};

impl ChunkGridDefinition {
    /// Its JSON. Every number of a [valid](Self::validate) definition reads back exactly.
    pub fn to_json(&self) -> String {
        let if_on = |amount: f64| (amount > 0.0).then_some(amount);
        JsonLine::new("cell", &self.cell_size)
            .with("planar", &self.planar)
            .with("ring", &self.ring)
            .with("retire", &self.retire_seconds)
            .with("anchor", &self.anchor)
            .with_some("lead", if_on(self.lead_seconds))
            .with_some("reach", if_on(self.reach))
            .to_string()
    }

    /// Reads an object with a positive `cell`. A missing `planar` is false, a missing number is 0
    /// and unknown keys are ignored. The rest is left to [`validate`](Self::validate).
    pub fn from_json(json: &str) -> Result<Self, ChunkError> {
        let json = std::io::read_to_string(decoded(json.as_bytes())).unwrap_or_default();
        Self::from_keys(&json).map_err(|error| ChunkError::Payload(error.to_string()))
    }

    fn from_keys(json: &str) -> Result<Self, Error> {
        const SIZE: &str = "three positive numbers";
        let mut object = JsonObject::parse(json)?;
        let definition = Self {
            cell_size: object
                .take("cell", SIZE)?
                .ok_or_else(|| Error::value("cell", SIZE, "missing"))?,
            planar: object.take("planar", "true or false")?.unwrap_or(false),
            ring: object.take("ring", "a whole number of 32 bits")?.unwrap_or(0),
            retire_seconds: object.take("retire", "a number")?.unwrap_or(0.0),
            anchor: object.take("anchor", "three whole numbers of 32 bits")?.unwrap_or_default(),
            lead_seconds: object.take("lead", "a number")?.unwrap_or(0.0),
            reach: object.take("reach", "a number")?.unwrap_or(0.0),
        };
        let refuse = |_| Error::value("cell", SIZE, &format!("{:?}", definition.cell_size));
        definition.check_cell_size().map_err(refuse).map(|()| definition)
    }
}
