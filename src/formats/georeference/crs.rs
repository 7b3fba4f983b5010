//! Coordinate systems. They are carried from file to file, and never converted.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::formats) enum Crs {
    Wkt(String),
    GeoKeys(GeoKeys),
}

/// The three tags in which a GeoTIFF file has its coordinate system.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::formats) struct GeoKeys {
    /// For each key: its id, the tag that holds its values or 0, their count, and the value itself
    /// or its place in that tag.
    pub keys: Vec<[u16; 4]>,
    pub numbers: Vec<f64>,
    pub text: String,
}

const MODEL: u16 = 1024;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const GEOGRAPHIC_CODE: u16 = 2048;
const PROJECTED_CODE: u16 = 3072;
const USER_DEFINED: u16 = 32767;

impl GeoKeys {
    pub fn get(&self, id: u16) -> Option<u16> {
        self.keys.iter().find(|key| key[..2] == [id, 0]).map(|key| key[3])
    }
}

impl Crs {
    pub fn of_text(wkt: &str) -> Option<Self> {
        Some(wkt.trim()).filter(|wkt| !wkt.is_empty()).map(|wkt| Self::Wkt(wkt.into()))
    }

    pub fn is_in_degrees(&self) -> bool {
        match self {
            // A projected system names the geographic one that it is based on.
            Self::Wkt(wkt) => {
                let wkt = wkt.to_ascii_uppercase();
                wkt.contains("GEOG") && !wkt.contains("PROJC") && !wkt.starts_with("LOCAL")
            }
            Self::GeoKeys(keys) => match keys.get(MODEL) {
                Some(model @ (PROJECTED | GEOGRAPHIC)) => model == GEOGRAPHIC,
                _ => keys.get(GEOGRAPHIC_CODE).is_some() && keys.get(PROJECTED_CODE).is_none(),
            },
        }
    }

    pub fn epsg_code(&self) -> Option<u16> {
        let code = match self {
            Self::Wkt(wkt) if wkt.starts_with("COMP") => None,
            // The whole system's code is its last item. That of a part ends in more brackets.
            Self::Wkt(wkt) => {
                let (_, code) = wkt.strip_suffix("]]")?.rsplit_once("[\"EPSG\",")?;
                code.trim().trim_matches('"').parse().ok()
            }
            Self::GeoKeys(keys) => {
                keys.get(if self.is_in_degrees() { GEOGRAPHIC_CODE } else { PROJECTED_CODE })
            }
        };
        code.filter(|code| (1..USER_DEFINED).contains(code))
    }

    pub fn name(&self) -> Option<String> {
        match (self.epsg_code(), self) {
            (Some(code), _) => Some(format!("EPSG:{code}")),
            (None, Self::Wkt(wkt)) => Some(wkt.clone()),
            (None, Self::GeoKeys(_)) => None,
        }
    }

    #[cfg(feature = "tiff")]
    pub fn to_keys(&self) -> GeoKeys {
        const PROJECTED_CITATION: u16 = 3073;
        const TEXT_TAG: u16 = 34737;
        let (model, code_key) = match self.is_in_degrees() {
            true => (GEOGRAPHIC, GEOGRAPHIC_CODE),
            false => (PROJECTED, PROJECTED_CODE),
        };
        let (keys, text) = match (self, self.epsg_code()) {
            (Self::GeoKeys(keys), _) => return keys.clone(),
            (_, Some(code)) => (vec![[MODEL, 0, 1, model], [code_key, 0, 1, code]], String::new()),
            // GDAL and ArcGIS look here for a system that the keys do not define.
            (Self::Wkt(wkt), None) => {
                let text =
                    format!("ESRI PE String = {}|", wkt.replace(|c: char| !c.is_ascii(), "_"));
                let citation = [PROJECTED_CITATION, TEXT_TAG, text.len() as u16, 0];
                (vec![[MODEL, 0, 1, USER_DEFINED], citation], text)
            }
        };
        GeoKeys { keys, numbers: Vec::new(), text }
    }

    /// The reverse of `to_keys`.
    #[cfg(feature = "tiff")]
    pub fn of_keys(keys: GeoKeys) -> Option<Self> {
        let cited = keys.text.split('|').find_map(|text| text.strip_prefix("ESRI PE String = "));
        match (keys.get(MODEL), cited) {
            (Some(USER_DEFINED), Some(wkt)) => Self::of_text(wkt),
            _ => (!keys.keys.is_empty()).then_some(Self::GeoKeys(keys)),
        }
    }
}
