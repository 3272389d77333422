//! `tughra bulk sign`.

use tughra_bulk::{Ending, Failure, Sign, Summary, Template};
use tughra_keys::Backend;

use super::Files;
use crate::commands::Outcome;
use crate::error::Error;
use crate::key_file::SigningKey;
use crate::records::{self, Job};

#[derive(clap::Args)]
#[command(after_help = "\
Records come out as JSON Lines, or Parquet as Parquet, with the key and the signature added in hex. Their other fields
are kept, but only the message is signed. `tughra bulk verify --help` describes templates.

Exit status: 0 all signed; 1 some record could not be read; 2 the job could not be done.

Examples:
  tughra bulk sign -k my.key -o signed.jsonl messages.csv
  tughra bulk sign -k my.key --key-id kid --signature sig --message '{.|jcs:sig}' events.jsonl")]
pub struct Arguments {
    #[command(flatten)]
    key: SigningKey,

    /// What to sign: a field, or a template [default: message, message_hex or message_base64]
    #[arg(long, value_name = "T")]
    message: Option<Template>,

    /// What to call a record that fails [default: id]
    #[arg(long, value_name = "T")]
    id: Option<Template>,

    /// The field to write the signature to [default: signature]
    #[arg(long, value_name = "NAME")]
    signature: Option<String>,

    /// The field to write the public key to [default: public_key, or none with --key-id]
    #[arg(long, value_name = "NAME")]
    public_key: Option<String>,

    /// A field to write the key's kid or thumbprint to
    #[arg(long, value_name = "NAME")]
    key_id: Option<String>,

    #[command(flatten)]
    files: Files,
}

impl Arguments {
    pub fn run(self, backend: &Backend) -> Result<Outcome, Error> {
        let key = self.key.load(None)?;
        let mut sign = Sign::default();
        (sign.message, sign.id) = (self.message, self.id);
        (sign.signature_field, sign.public_key_field, sign.key_id_field) =
            (self.signature, self.public_key, self.key_id);

        let job = self.files.job([&self.key.key].into_iter().chain(self.key.passwords.file()));
        let summarise = |Summary { tally, terms, .. }: &Summary, rate: &str| {
            format!("{} signed, {} failed {rate}, {terms}, back end {backend}", tally.valid, tally.failed())
        };
        let summary = Job { word_failure: Some(Failure::to_string), ..job }
            .run(|sources, run| sign.run(&key, sources, run), summarise)?;
        // Whoever reads the signed records has seen enough.
        let is_enough = summary.ending == Ending::OutputClosed && summary.tally.failed() == 0;
        Ok(if is_enough { Outcome::Success } else { records::outcome(&summary) })
    }
}
