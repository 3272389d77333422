//! `tughra key show`.

use tughra_keys::{Contents, Labels, PublicKey, StoredKey};

use super::Source;
use crate::error::Error;
use crate::key_file::KeyFile;
use crate::{escape, output};

type Row = (&'static str, Option<String>);

pub fn run(source: &Source) -> Result<(), Error> {
    let file = source.read()?;
    let mut tables = Vec::new();
    for key in file.all()? {
        let line = |(name, value): Row| Some(format!("{:<17}{}\n", format!("{name}:"), escape::text(&value?)));
        tables.push(describe(source, &file, &key)?.into_iter().filter_map(line).collect::<String>());
    }
    output::print(tables.join("\n"))
}

fn describe(source: &Source, file: &KeyFile, key: &StoredKey) -> Result<Vec<Row>, Error> {
    let contents = match source.opening.is_secret(file, key)? {
        true if key.contents() == Contents::Encrypted => "secret key, encrypted",
        true => "secret key, without a password",
        false => "public key",
    };
    let mut rows = vec![("Format", Some(key.format().to_string())), ("Contents", Some(contents.into()))];
    match source.opening.public_half(file, key) {
        Ok(public) => rows.extend(fingerprints(&public).into_iter().chain(labels(public.labels()))),
        Err(Error::KeyFile(crate::key_file::Error::NoPassword(_))) => {
            rows.push(("Algorithm", Some("encrypted with the key; give --password-file or TUGHRA_PASSWORD".into())));
        }
        // An HMAC secret's thumbprint is a hash of the secret itself, so it is not shown.
        Err(Error::Key(_, tughra_keys::Error::NoPublicHalf)) => {
            let secret = file.secret(key)?.0;
            rows.push(("Algorithm", secret.as_hmac().map(|bytes| format!("HMAC, {} bits", 8 * bytes.len()))));
            rows.extend(labels(secret.labels()));
        }
        Err(error) => return Err(error),
    }
    Ok(rows)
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
