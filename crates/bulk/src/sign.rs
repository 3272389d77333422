//! The job of signing records.
//!
//! A record's message is made of the record as it will be written, so the template that signed it also verifies it.

use std::ops::Range;

use tughra_keys::{SchemeError, SecretKey, Signer};
use tughra_output::escape;

use crate::layout::{self, Message};
use crate::limits::MAX_RECORD_BYTES;
use crate::pipeline::{self, Halt, Job, Needs, Out, Space};
use crate::record::{Record, Value, Wanted, is_spelling};
use crate::report::Style;
use crate::report::rows::{append_member, append_string};
use crate::source::Batch;
use crate::template::Recipe;
use crate::{Error, Failure, Fault, Problem, Run, Source, Summary, Template};

const PUBLIC_KEY: &str = "public_key";
const SIGNATURE: &str = "signature";
const TOO_LARGE: Fault = Fault::TooLarge { what: "with its signature, the record", limit: MAX_RECORD_BYTES };

/// The job of signing records. Text comes out as JSON Lines and Parquet as Parquet, with the key and the signature added
/// in hex. The other fields are copied, but only the message is signed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sign {
    /// What to sign. Usually one of `message`, `message_hex` and `message_base64`.
    pub message: Option<Template>,
    /// What to call a record that fails. Usually `id`.
    pub id: Option<Template>,
    /// The field to write the signature to. Usually `signature`.
    pub signature_field: Option<String>,
    /// The field to write the public key to. Usually `public_key`.
    pub public_key_field: Option<String>,
    /// A field to write the key's `kid`, or else its thumbprint, to. The key itself is then written only if a field is
    /// named for it.
    pub key_id_field: Option<String>,
}

impl Sign {
    /// Signs each record of the sources. One that cannot be read is a failure, and is left out.
    pub fn run(&self, key: &SecretKey, sources: Vec<Source>, run: Run) -> Result<Summary, Error> {
        if [&self.message, &self.id].into_iter().flatten().any(Template::reads_element) {
            return Err(Error::Usage("@ stands for an element of an array, but records are signed whole"));
        }
        let signer = Signer::new(key)?;
        let public_key = const_hex::encode(signer.public_bytes().ok_or(SchemeError::NoPublicKey)?);
        let key_field = self.public_key_field.as_deref().or(self.key_id_field.is_none().then_some(PUBLIC_KEY));
        let key_id = key.public_key().ok().and_then(|key| key.names().into_iter().next());
        let labels = key_field.zip(Some(public_key)).into_iter().chain(self.key_id_field.as_deref().zip(key_id));
        let (labels, signature_field): (Vec<_>, _) =
            (labels.collect(), self.signature_field.as_deref().unwrap_or(SIGNATURE));

        let mut written: Vec<_> = labels.iter().map(|(name, _)| *name).chain([signature_field]).collect();
        written.sort_unstable();
        if written.windows(2).any(|pair| pair[0] == pair[1])
            || written.iter().any(|name| name.is_empty() || name.contains('{'))
        {
            return Err(Error::Usage(
                "the signature, the key and its ID each go to a field of their own, with a plain name",
            ));
        }
        let mut wanted = Wanted::default();
        (wanted.whole_record, wanted.for_signing) = (true, true);
        let message = Message::new(self.message.as_ref(), &mut wanted);
        if written.iter().any(|name| message.is_field(name)) {
            return Err(Error::Usage(
                "the message would be overwritten; write the signature and the key to other fields",
            ));
        }
        let id = layout::id_recipe(self.id.as_ref(), &mut wanted);
        labels.iter().for_each(|(name, _)| wanted.drop_need(name));

        // A message that takes the whole record with its signature is of the record as it came.
        let labels_come_first = !self.message.as_ref().is_some_and(|message| message.would_cover(signature_field));
        let needs = Needs {
            wanted: &wanted,
            max_row_bytes: MAX_RECORD_BYTES,
            record_bytes: signer.algorithm().working_bytes(),
            max_batch_records: 4096,
            style: Style::Made,
            terms: signer.algorithm().to_string(),
        };
        let job =
            Signing { options: self, signer, labels, signature_field, labels_come_first, message, id, wanted: &wanted };
        pipeline::run(&job, needs, sources, run)
    }
}

struct Signing<'a> {
    options: &'a Sign,
    signer: Signer,
    /// The fields that name the key, with their text.
    labels: Vec<(&'a str, String)>,
    signature_field: &'a str,
    labels_come_first: bool,
    message: Message,
    id: Recipe,
    wanted: &'a Wanted,
}

impl Job for Signing<'_> {
    fn process(&self, batch: &Batch, space: &mut Space, out: &mut Out) -> Result<(), Halt> {
        #[cfg(feature = "parquet")]
        if let (crate::source::Format::Parquet(table), true) = (&batch.file.format, batch.is_columns()) {
            return self.sign_columns(table, batch, space, out);
        }
        let mut row = 0;
        while row < batch.len() {
            space.arena.reset();
            let Space { arena, claims, room } = space;
            claims.clear();
            let (mut record, mut entries, mut kept_bytes) = (Record::new(self.wanted, arena, batch), Vec::new(), 0);
            while row < batch.len() && kept_bytes + claims.bytes.len() <= room.bytes {
                let read = record.read(batch, row).and_then(|()| {
                    let unsigned = &*arena.alloc_slice_copy(self.unsigned(&record, &mut claims.spare)?);
                    kept_bytes += unsigned.len();
                    record.read_json(unsigned)?;
                    Ok((unsigned, claims.append(|out, _| self.message.append(&record, None, out))?.0))
                });
                kept_bytes += batch.text(row).map_or(0, <[u8]>::len);
                entries.push((row, read));
                row += 1;
            }
            let mut signatures =
                self.signatures(entries.iter().flat_map(|(_, read)| read).map(|(_, at)| at), &claims.bytes)?;
            for (row, read) in entries {
                match read.map(|(unsigned, _)| (unsigned, signatures.next().unwrap_or_default())) {
                    Ok((unsigned, signature)) => {
                        out.piece.pass();
                        self.write_signed(unsigned, &signature, &mut out.piece.text);
                    }
                    Err(fault) => self.fail(batch, row, fault, &mut record, out),
                }
                out.end_record()?;
            }
        }
        Ok(())
    }
}

impl Signing<'_> {
    /// Whether a record's own field gives way to one that is written.
    fn is_replaced(&self, name: &str) -> bool {
        let Sign { signature_field, public_key_field, key_id_field, .. } = self.options;
        let is = |named: &Option<String>, usual| {
            named.as_ref().map_or_else(|| is_spelling(name, usual), |named| named == name)
        };
        let writes_key = public_key_field.is_some() || key_id_field.is_none();
        is(signature_field, SIGNATURE)
            || writes_key && is(public_key_field, PUBLIC_KEY)
            || key_id_field.as_deref() == Some(name)
    }

    /// The record as a JSON object that has yet to get its signature.
    fn unsigned<'b>(&self, record: &Record, out: &'b mut Vec<u8>) -> Result<&'b [u8], Fault> {
        /// An escape takes at most so many bytes for one.
        const MAX_GROWTH: usize = 6;
        out.clear();
        out.push(b'{');
        let mut fits = true;
        let copied = record.whole().members(&mut |name, value| {
            fits &= out.len() <= MAX_RECORD_BYTES
                && (value.source_len() * MAX_GROWTH < MAX_RECORD_BYTES || escaped_len(value) <= MAX_RECORD_BYTES);
            if fits && !self.is_replaced(&name) {
                append_member(self.wanted.usual_spelling(&name), out, |out| _ = write_value(value, out));
            }
        });
        copied.map_err(|problem: Problem| problem.in_field(&"the record".into()))?;
        let mut size =
            out.len() + self.signature_field.len() * MAX_GROWTH + 2 * self.signer.signature_len() + r#""":""}"#.len();
        let before_labels = out.len();
        self.append_labels(out);
        size += out.len() - before_labels;
        if !self.labels_come_first {
            out.truncate(before_labels);
        }
        out.pop_if(|last| *last == b',');
        out.push(b'}');
        // `verify` must be able to read what is written.
        if fits && size <= MAX_RECORD_BYTES { Ok(out) } else { Err(TOO_LARGE) }
    }

    fn append_labels(&self, out: &mut Vec<u8>) {
        self.labels.iter().for_each(|(name, text)| append_member(name, out, |out| append_string(text, out)));
    }

    /// Each in hex.
    fn signatures<'m>(
        &self,
        messages: impl Iterator<Item = &'m Range<usize>>,
        bytes: &[u8],
    ) -> Result<std::vec::IntoIter<String>, Error> {
        let signatures = self.signer.sign_many(&messages.map(|at| &bytes[at.clone()]).collect::<Vec<_>>())?;
        Ok(signatures.chunks(self.signer.signature_len()).map(const_hex::encode).collect::<Vec<_>>().into_iter())
    }

    fn write_signed(&self, unsigned: &[u8], signature: &str, out: &mut Vec<u8>) {
        out.extend_from_slice(&unsigned[..unsigned.len() - 1]);
        out.extend((unsigned != b"{}").then_some(b','));
        if !self.labels_come_first {
            self.append_labels(out);
        }
        append_member(self.signature_field, out, |out| append_string(signature, out));
        out.pop();
        out.extend_from_slice(b"}\n");
    }

    fn fail<'b>(&self, batch: &'b Batch, row: usize, fault: Fault, record: &mut Record<'b>, out: &mut Out) {
        let is_parsed = record.read(batch, row).is_ok();
        out.piece.fail(Failure::new(batch, row, layout::label(&self.id, record), fault), is_parsed.then_some(record));
    }

    #[cfg(feature = "parquet")]
    fn sign_columns(
        &self,
        table: &crate::source::parquet::Table,
        batch: &Batch,
        Space { arena, claims, room }: &mut Space,
        out: &mut Out,
    ) -> Result<(), Halt> {
        use arrow_array::StringArray;

        let mut rows = crate::report::parquet::Rows::new(table, batch);
        rows.remove(|name| self.is_replaced(name));
        let add_labels = |rows: &mut crate::report::parquet::Rows| {
            self.labels.iter().for_each(|(name, text)| rows.add(name, StringArray::new_repeated(text, batch.len())));
        };
        if self.labels_come_first {
            add_labels(&mut rows);
        }
        let unsigned = rows.to_struct()?;
        let slots = self.wanted.slots_of_columns(&unsigned.column_names());
        let (mut record, mut signatures) = (Record::new(self.wanted, arena, batch), Vec::with_capacity(batch.len()));
        while signatures.len() < batch.len() {
            claims.clear();
            let (first, mut messages) = (signatures.len(), Vec::new());
            while first + messages.len() < batch.len() && claims.bytes.len() <= room.bytes {
                let row = first + messages.len();
                record.read_columns(&unsigned, &slots, row);
                let message = claims.append(|out, _| self.message.append(&record, None, out));
                messages.push(
                    message
                        .map_err(|fault| self.fail(batch, row, fault, &mut Record::new(self.wanted, arena, batch), out))
                        .ok(),
                );
                out.end_record()?;
            }
            let mut made = self.signatures(messages.iter().flatten().map(|(at, ())| at), &claims.bytes)?;
            signatures.extend(messages.iter().map(|message| message.as_ref().and_then(|_| made.next())));
        }
        signatures.iter().flatten().for_each(|_| out.piece.pass());
        if !self.labels_come_first {
            add_labels(&mut rows);
        }
        rows.add(self.signature_field, signatures.iter().map(Option::as_deref).collect::<StringArray>());
        rows.keep(signatures.iter().map(Option::is_some))?;
        out.piece.table = Some(rows);
        Ok(())
    }
}

/// A cell is a string, and JSON stays as it was written.
fn write_value(value: Value, out: &mut impl std::io::Write) -> std::io::Result<()> {
    match value {
        Value::Json(json) => escape::write_json(out, json),
        Value::Text(text) => escape::write_json_string(out, text),
        _ => out.write_all(b"null"),
    }
}

fn escaped_len(value: Value) -> usize {
    struct Count(usize);
    impl std::io::Write for Count {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut count = Count(0);
    _ = write_value(value, &mut count);
    count.0
}
