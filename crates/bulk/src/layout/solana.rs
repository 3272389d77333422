//! Solana's transactions, as its RPC nodes and exports give them.
//!
//! A legacy or version 0 transaction is a list of signatures and then the message that they sign. In version 1
//! (SIMD-0385) the message comes first. Each message begins with how many signers it requires, and its first accounts are
//! those signers: signature i belongs to account i.

use std::ops::Range;

use tughra_keys::{Algorithm, Encoding};

use super::Elements;
use crate::claims::{Claim, Claims};
use crate::record::{Record, Shape, Slot, Value, Wanted};
use crate::template::Kind;
use crate::terms::Terms;
use crate::{Fault, Problem, decode};

const KEY_BYTES: usize = 32;
const HASH_BYTES: usize = 32;
const SIGNATURE_BYTES: usize = 64;
const VERSION_0: u8 = 0x80;
const VERSION_1: u8 = 0x81;
const FIELD: &str = "transaction";

pub struct Plan<'a> {
    terms: &'a Terms<'a>,
    column: Slot,
}

fn in_field(problem: Problem) -> Fault {
    problem.in_field(&FIELD.into())
}

impl<'a> Plan<'a> {
    pub fn new(terms: &'a Terms, wanted: &mut Wanted) -> Self {
        let column = wanted.usual(FIELD);
        wanted.need(FIELD, [column]);
        wanted.any_value = true;
        Self { terms, column }
    }

    pub fn elements<'r>(&self, record: &Record<'r>) -> Result<Elements<'r>, Fault> {
        let mut value = record.field(self.column).unwrap_or(record.whole());
        // A reply's result is a block or a transaction, and each may also stand alone.
        for _ in ["reply", "result"] {
            match value.named_members(["result", "transactions", FIELD]).map_err(in_field)? {
                [Some(result), None, None] => value = result,
                [None, Some(list), None] => {
                    let in_list = |problem: Problem| problem.in_field(&"transactions".into());
                    let elements = list.elements().map_err(in_list)?;
                    return if elements.is_empty() {
                        Err(in_list(Problem::EmptyArray))
                    } else {
                        Ok(Elements::Each(elements))
                    };
                }
                [None, None, transaction] => return Ok(Elements::One(transaction.or(Some(value)))),
                _ => return Err(in_field(Problem::Repeated)),
            }
        }
        Err(Fault::NoTransaction)
    }

    pub fn add_claims(&self, record: &Record, claims: &mut Claims) -> Result<(), Fault> {
        let (wire, transaction) = claims.append(|out, _| read(record, out))?;
        let Transaction { required, signatures, keys, message } = transaction;
        if signatures.len() != required * SIGNATURE_BYTES {
            let is_short = signatures.len() < required * SIGNATURE_BYTES;
            return Err(if is_short {
                Fault::Unsigned
            } else {
                Fault::BadTransaction("it has more signatures than signers")
            });
        }
        let part = |start: usize, len: usize| wire.start + start..wire.start + start + len;
        for signer in 0..required {
            let key = part(keys + signer * KEY_BYTES, KEY_BYTES);
            let signature = part(signatures.start + signer * SIGNATURE_BYTES, SIGNATURE_BYTES);
            let algorithm = self.terms.admit(&claims.bytes[key.clone()], Algorithm::Ed25519)?;
            // A wallet leaves zeros for a signer who has yet to sign.
            if claims.bytes[signature.clone()] == [0; SIGNATURE_BYTES] {
                return Err(Fault::Unsigned);
            }
            claims.list.push(Claim { algorithm, key, signature, message: part(message.start, message.len()) });
        }
        Ok(())
    }
}

/// The name by which explorers know a transaction.
pub fn first_signature(record: &Record) -> Option<String> {
    let mut wire = Vec::new();
    let signatures = read(record, &mut wire).ok()?.signatures;
    Some(format!("\"{}\"", bs58::encode(wire[signatures].get(..SIGNATURE_BYTES)?).into_string()))
}

/// Appends the element's wire form, and tells where its parts lie in that.
fn read(record: &Record, out: &mut Vec<u8>) -> Result<Transaction, Fault> {
    let mut value = record.element.ok_or(Fault::NoTransaction)?;
    value = value.named_members([FIELD]).map_err(in_field)?[0].unwrap_or(value);
    let (text, named) = match value.shape() {
        Shape::String | Shape::Binary => (value, None),
        Shape::Array => {
            encoded_pair(value).ok_or(Fault::BadTransaction("an array should hold its text, then base64 or base58"))?
        }
        Shape::Null => return Err(in_field(Problem::Null)),
        _ if value.member("signatures").is_ok() => return Err(Fault::ParsedTransaction),
        _ => return Err(Fault::NoTransaction),
    };
    let start = out.len();
    let read = text.with_bytes(|text, kind| {
        let mut decoded = |encoding| {
            out.truncate(start);
            decode::named(encoding, text, out).map_err(in_field)?;
            Transaction::parse(&out[start..])
        };
        match named {
            _ if kind == Kind::Binary => Transaction::parse(text).inspect(|_| out.extend_from_slice(text)),
            Some(encoding) => decoded(encoding),
            // The base64 of a transaction has a digit that base58 lacks all but once in millions. Even then, only one
            // reading has a transaction's structure.
            None if text.iter().all(|digit| decode::BASE58_DIGITS.contains(digit)) => {
                decoded(Encoding::Base58).or_else(|fault| decoded(Encoding::Base64).or(Err(fault)))
            }
            None => decoded(Encoding::Base64),
        }
    });
    read.map_err(in_field)?
}

fn encoded_pair(value: Value) -> Option<(Value, Option<Encoding>)> {
    let [text, name] = value.elements().ok()?[..] else { return None };
    let encoding = name.with_bytes(|name, _| str::from_utf8(name).ok()?.parse().ok()).ok()??;
    Some((text, Some(encoding)))
}

/// Places in a transaction's wire form.
struct Transaction {
    required: usize,
    signatures: Range<usize>,
    keys: usize,
    message: Range<usize>,
}

impl Transaction {
    /// The whole structure is read, so that no signed bytes of another kind pass for a transaction.
    fn parse(bytes: &[u8]) -> Result<Self, Fault> {
        let mut wire = Wire { bytes, at: 0 };
        let parsed = if bytes.first() == Some(&VERSION_1) { wire.version_1() } else { wire.earlier_version() };
        match parsed.map_err(Fault::BadTransaction)? {
            _ if wire.at < bytes.len() => Err(Fault::BadTransaction("other bytes follow it")),
            (Self { required: 0, .. }, _) => Err(Fault::BadTransaction("it requires no signer")),
            (Self { required, .. }, accounts) if accounts < required => {
                Err(Fault::BadTransaction("it requires more signers than it has accounts"))
            }
            (transaction, _) => Ok(transaction),
        }
    }
}

struct Wire<'a> {
    bytes: &'a [u8],
    at: usize,
}

type Read<T> = Result<T, &'static str>;

impl<'a> Wire<'a> {
    fn skip(&mut self, len: usize) -> Read<Range<usize>> {
        let part = self.at..self.at + len;
        self.at = part.end;
        if part.end <= self.bytes.len() { Ok(part) } else { Err("it is cut short") }
    }

    fn take(&mut self, len: usize) -> Read<&'a [u8]> {
        self.skip(len).map(|part| &self.bytes[part])
    }

    fn byte(&mut self) -> Read<usize> {
        Ok(self.take(1)?[0].into())
    }

    /// Up to 16 bits, seven to a byte and the lowest first, in as few bytes as can be.
    fn count(&mut self) -> Read<usize> {
        let mut count = 0;
        for place in 0..3 {
            let byte = self.byte()?;
            count |= (byte & 0x7f) << (7 * place);
            if byte < 0x80 && (byte != 0 || place == 0) && count <= u16::MAX.into() {
                return Ok(count);
            } else if byte < 0x80 {
                break;
            }
        }
        Err("a count in it is badly encoded")
    }

    fn list(&mut self, item_bytes: usize) -> Read<Range<usize>> {
        let count = self.count()?;
        self.skip(count * item_bytes)
    }

    /// The transaction, and how many accounts it lists.
    fn earlier_version(&mut self) -> Read<(Transaction, usize)> {
        let signatures = self.list(SIGNATURE_BYTES)?;
        let is_versioned = match self.bytes.get(self.at) {
            Some(&VERSION_0) => self.skip(1).is_ok(),
            Some(VERSION_1..) => return Err("its version is unknown"),
            _ => false,
        };
        let required = self.take(3)?[0].into();
        let keys = self.list(KEY_BYTES)?;
        self.skip(HASH_BYTES)?;
        // An instruction is a program's index, and a lookup a table's address. Each then has two lists of bytes.
        for first_bytes in [1].into_iter().chain(is_versioned.then_some(KEY_BYTES)) {
            for _ in 0..self.count()? {
                self.skip(first_bytes).and_then(|_| self.list(1)).and_then(|_| self.list(1))?;
            }
        }
        let message = signatures.end..self.at;
        Ok((Transaction { required, signatures, keys: keys.start, message }, keys.len() / KEY_BYTES))
    }

    fn version_1(&mut self) -> Read<(Transaction, usize)> {
        let required: usize = self.take(4)?[1].into();
        let settings: u32 = self.take(4)?.iter().map(|mask| mask.count_ones()).sum();
        self.skip(HASH_BYTES)?;
        let (instructions, accounts) = (self.byte()?, self.byte()?);
        let keys = self.skip(accounts * KEY_BYTES)?.start;
        self.skip(4 * settings as usize)?;
        let (headers, _) = self.take(4 * instructions)?.as_chunks();
        let payload = |&[_program, accounts, low, high]: &[u8; 4]| {
            usize::from(accounts) + usize::from(u16::from_le_bytes([low, high]))
        };
        self.skip(headers.iter().map(payload).sum())?;
        let message = 0..self.at;
        Ok((Transaction { required, signatures: self.skip(required * SIGNATURE_BYTES)?, keys, message }, accounts))
    }
}
