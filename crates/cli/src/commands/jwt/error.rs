//! Why a token could not be issued or checked, and the flags that answer a refusal.

use crate::input::Input;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}: {1}")]
    File(Input, tughra_jwt::Error),
}

pub fn remedy(cause: &tughra_jwt::Invalid) -> &'static str {
    match cause {
        tughra_jwt::Invalid::Padded => "; --allow-padding accepts it",
        tughra_jwt::Invalid::Missing("exp") => "; --allow-no-exp accepts a token that never expires",
        tughra_jwt::Invalid::UnexpectedAudience(_) => "; name it with --aud",
        _ => "",
    }
}
