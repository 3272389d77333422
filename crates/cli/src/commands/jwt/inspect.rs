//! `tughra jwt inspect`.

use std::collections::HashMap;
use std::ffi::OsString;

use jiff::Timestamp;
use serde_json::value::RawValue;
use tughra_jwt::Unverified;

use super::read_token;
use crate::error::Error;
use crate::{escape, output};

const TIMES: [(&str, &str); 4] =
    [("auth_time", "Signed in"), ("iat", "Issued"), ("nbf", "Not before"), ("exp", "Expires")];

#[derive(clap::Args)]
pub struct Arguments {
    /// The token itself; - reads it from standard input
    token: OsString,
}

impl Arguments {
    pub fn run(&self) -> Result<(), Error> {
        let token = Unverified::<Box<RawValue>>::parse(&read_token(&self.token)?)?;
        let claims = token.untrusted_claims().get();
        let mut report = format!(
            "NOT VERIFIED: nothing here was checked, and anyone could have written it.\n\
             Header:     {}\nClaims:     {}\n",
            escape::json(token.untrusted_header()),
            escape::json(claims)
        );
        let members: HashMap<String, &RawValue> = serde_json::from_str(claims).unwrap_or_default();
        for (name, title) in TIMES {
            if let Some(value) = members.get(name) {
                report += &format!("{:<12}{}\n", format!("{title}:"), date(value.get()));
            }
        }
        output::print(report)
    }
}

fn date(value: &str) -> String {
    let Ok(seconds) = value.parse::<f64>() else { return "not a number of seconds".into() };
    match Timestamp::from_second(seconds as i64) {
        Ok(time) => {
            let tense = if time <= Timestamp::now() { "past" } else { "future" };
            format!("{} UTC, in the {tense}", time.strftime("%Y-%m-%d %H:%M:%S"))
        }
        Err(_) => "beyond any date; is it in milliseconds?".into(),
    }
}
