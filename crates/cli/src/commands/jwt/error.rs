//! Why a token could not be issued or checked, and the flags that answer a refusal.

use crate::input::Input;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}: {1}{hint}", hint = remedy_for_file(.1))]
    File(Input, tughra_jwt::Error),
    /// No verdict, since the token is of another format.
    #[error("{0}")]
    NotRead(tughra_jwt::Invalid),
}

fn remedy_for_file(cause: &tughra_jwt::Error) -> &'static str {
    match cause {
        tughra_jwt::Error::Key(cause) => crate::key_file::remedy(cause),
        tughra_jwt::Error::ExpiryTwice => ", so leave out --expires-in",
        _ => "",
    }
}

pub fn remedy(cause: &tughra_jwt::Invalid) -> &'static str {
    match cause {
        tughra_jwt::Invalid::KeySkipped { skipped, .. } => crate::key_file::remedy(skipped.reason()),
        tughra_jwt::Invalid::Padded => "; --allow-padding accepts it",
        tughra_jwt::Invalid::Missing("exp") => "; --allow-no-exp accepts a token that never expires",
        tughra_jwt::Invalid::UnexpectedAudience(_) => "; name it with --aud",
        _ => "",
    }
}
