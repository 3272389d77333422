//! `tughra key show`.

use tughra_jwt::KeySet;
use tughra_keys::{Contents, Labels, PublicKey, StoredKey};

use super::Source;
use crate::error::Error;
use crate::key_file::KeyFile;
use crate::{escape, output};

type Row = (&'static str, Option<String>);

pub fn run(source: &Source) -> Result<(), Error> {
    let file = source.read()?;
    let keys = file.parse()?;
    let (mut tables, mut skipped) = (Vec::new(), keys.skipped().to_vec());
    for key in keys.keys() {
        match source.opening.declare(&file, key) {
            Err(Error::Key(_, reason)) if keys.keys().len() > 1 => skipped.push(key.skipped(reason)),
            declared => tables.push(table(describe(&file, &declared?)?)),
        }
    }
    tables.extend((!skipped.is_empty()).then(|| table(skipped.iter().map(|it| ("Not used", Some(it.to_string()))))));
    output::print(tables.join("\n"))
}

fn table(rows: impl IntoIterator<Item = Row>) -> String {
    let line = |(name, value): Row| Some(format!("{:<17}{}\n", format!("{name}:"), escape::text(&value?)));
    rows.into_iter().filter_map(line).collect()
}

fn describe(file: &KeyFile, key: &StoredKey) -> Result<Vec<Row>, Error> {
    let contents = match key.contents() {
        Contents::Encrypted => "secret key, encrypted",
        Contents::Secret => "secret key, without a password",
        _ => "public key",
    };
    let mut rows = vec![("Format", Some(key.format().to_string())), ("Contents", Some(contents.into()))];
    match file.public(key) {
        Ok(public) => {
            rows.extend(fingerprints(&public).into_iter().chain(labels(public.labels())));
            rows.push(unfit(KeySet::from_public(&public)));
        }
        Err(Error::KeyFile(crate::key_file::Error::NoPassword(_))) => {
            rows.push(("Algorithm", Some("encrypted with the key; give --password-file or TUGHRA_PASSWORD".into())));
        }
        // An HMAC secret's thumbprint is a hash of the secret itself, so it is not shown.
        Err(Error::Key(_, tughra_keys::Error::NoPublicHalf)) => {
            let secret = file.secret(key)?.0;
            rows.push(("Algorithm", secret.as_hmac().map(|bytes| format!("HMAC, {} bits", 8 * bytes.len()))));
            rows.extend(labels(secret.labels()));
            rows.push(unfit(KeySet::from_secret(&secret)));
        }
        Err(error) => return Err(error),
    }
    Ok(rows)
}

fn unfit(for_tokens: Result<KeySet, tughra_jwt::Error>) -> Row {
    ("Not for tokens", for_tokens.err().map(|reason| format!("it is skipped: {reason}")))
}

fn fingerprints(key: &PublicKey) -> [Row; 4] {
    let size = key.rsa_bits().map(|bits| format!(", {bits} bits")).unwrap_or_default();
    [
        ("Algorithm", Some(format!("{}{size}", key.algorithm()))),
        ("SSH fingerprint", key.ssh_fingerprint()),
        ("minisign key ID", key.minisign_id().map(|id| id.to_string())),
        ("JWK thumbprint", Some(key.jwk_thumbprint())),
    ]
}

fn labels(labels: &Labels) -> [Row; 3] {
    [("Comment", labels.comment.clone()), ("kid", labels.key_id.clone()), ("alg", labels.token_algorithm.clone())]
}
