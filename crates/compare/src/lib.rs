//! Times signature, token and credential algorithms on this machine. This is what `tughra compare` runs.

#![forbid(unsafe_code)]

mod chart;
mod html;
mod plan;
mod report;
mod studies;
mod table;

use std::time::Duration;

pub use report::Report;

/// A set of algorithms and the work that they are compared on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Study {
    /// Ed25519, Ed25519ph and Ed448 against ECDSA.
    Signatures,
    /// HS256, RS256, PS256, ES256 and EdDSA tokens.
    Jwt,
    /// BBS, BBS+, PS and CL credentials.
    Credentials,
}

/// Why a study has no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A key or an input could not be made.
    #[error("cannot prepare the study: {0}")]
    Preparation(String),
    /// This timed operation failed, or gave a wrong result.
    #[error("{0} gave a wrong result, so no time is reported")]
    WrongResult(String),
}

impl Study {
    /// Prepares keys, and then measures for this long, or for three rounds if those take longer.
    /// `progress` is given the share of the measuring that is done, from 0 to 1.
    pub fn run(self, duration: Duration, mut progress: impl FnMut(f64)) -> Result<Report, Error> {
        let (plan, conclude): (_, fn(_) -> _) = match self {
            Self::Signatures => (studies::signatures::plan(), studies::signatures::conclude),
            Self::Jwt => (studies::jwt::plan(), studies::jwt::conclude),
            Self::Credentials => (studies::credentials::plan(), studies::credentials::conclude),
        };
        let plan = plan.map_err(|cause| Error::Preparation(cause.to_string()))?;
        let (tables, rounds) = plan.run(duration, &mut progress)?;
        Ok(Report::new(self, rounds, conclude(tables)))
    }
}
