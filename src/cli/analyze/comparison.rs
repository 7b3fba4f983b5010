//! The methods compared across all scenarios, and within each family.

use std::collections::BTreeSet;

use gridswarm::analysis::{Record, Value};
use serde::Serialize;

use super::findings::{Findings, count, label};

/// One of the runs that every scenario has, against the first of them.
///
/// Ratios are taken scenario by scenario, and their geometric mean gives each an equal say.
#[derive(Serialize)]
pub struct Comparison<'a> {
    #[serde(skip)]
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    algorithm: &'a Value,
    corners: &'a Value,
    prepared: &'a Value,
    pub scenarios: usize,
    pub queries: u64,
    /// The geometric mean of the scenarios' median times.
    pub p50_nanoseconds: Option<f64>,
    pub work: u64,
    /// The widest of the scenarios' spreads over their passes.
    pub spread: Option<f64>,
    /// How many times as fast its median query is.
    pub speed: Option<f64>,
    pub min_speed: Option<f64>,
    pub max_speed: Option<f64>,
    /// The same for the wall time of all queries, in which the long ones count most.
    pub total_speed: Option<f64>,
    pub work_ratio: Option<f64>,
    pub mean_excess: Option<f64>,
    pub max_excess: Option<f64>,
}

impl<'a> Comparison<'a> {
    pub fn all(findings: &'a Findings) -> Vec<Self> {
        let runs = findings.scenarios.first().map_or(0, Vec::len);
        (0..runs).map(|run| Self::of(&Vec::from_iter(&findings.scenarios), run)).collect()
    }

    /// The families come in order of name.
    pub fn by_family(findings: &'a Findings) -> Vec<Self> {
        let family_of = |runs: &Vec<Record>| runs[0].get("family").to_string();
        let mut all = Vec::new();
        for family in findings.scenarios.iter().map(family_of).collect::<BTreeSet<_>>() {
            let own: Vec<_> =
                findings.scenarios.iter().filter(|runs| family_of(runs) == family).collect();
            let named = |run| Self { family: Some(family.clone()), ..Self::of(&own, run) };
            all.extend((0..own[0].len()).map(named));
        }
        all
    }

    fn of(scenarios: &[&'a Vec<Record>], run: usize) -> Self {
        let values = |name| -> Vec<_> {
            scenarios.iter().filter_map(|runs| runs[run].get(name).number()).collect()
        };
        let gains = |name| -> Vec<_> {
            let positive = |run: &Record| run.get(name).number().filter(|number| *number > 0.0);
            let gain = |runs: &&Vec<Record>| Some(positive(&runs[0])? / positive(&runs[run])?);
            scenarios.iter().filter_map(gain).collect()
        };
        let (example, speeds) = (&scenarios[0][run], gains("p50_nanoseconds"));
        Self {
            label: label(example),
            family: None,
            algorithm: example.get("algorithm"),
            corners: example.get("corners"),
            prepared: example.get("prepared"),
            scenarios: scenarios.len(),
            queries: scenarios.iter().map(|runs| count(&runs[run], "queries")).sum(),
            p50_nanoseconds: geometric_mean(&values("p50_nanoseconds")),
            work: scenarios.iter().map(|runs| count(&runs[run], "work")).sum(),
            spread: values("spread").into_iter().reduce(f64::max),
            speed: geometric_mean(&speeds),
            min_speed: speeds.iter().copied().reduce(f64::min),
            max_speed: speeds.iter().copied().reduce(f64::max),
            total_speed: geometric_mean(&gains("solve_seconds")),
            work_ratio: geometric_mean(&gains("work")).map(f64::recip),
            mean_excess: mean(&values("mean_excess")),
            max_excess: values("max_excess").into_iter().reduce(f64::max),
        }
    }
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn geometric_mean(values: &[f64]) -> Option<f64> {
    mean(&values.iter().map(|value| value.ln()).collect::<Vec<_>>()).map(f64::exp)
}
