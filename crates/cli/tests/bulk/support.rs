//! Makes signed records and runs the command on them.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::thread;

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tughra_eddsa::ed25519::SigningKey;
pub use tughra_test_support::{savings, utf16};

pub const MIB: usize = 1 << 20;
pub const SEED: [u8; 32] = [0xab; 32];
pub const HEADER: &str = "id,public_key,signature,message";
pub const MISMATCH: &str = "the signature does not match";

#[derive(Clone)]
pub struct Signed {
    pub message: String,
    pub key: [u8; 32],
    pub signature: [u8; 64],
}

impl Signed {
    pub fn new(message: &str) -> Self {
        Self::by(SEED[0], message)
    }

    /// By the key whose seed is all this byte.
    pub fn by(seed: u8, message: &str) -> Self {
        let key = SigningKey::from_seed(&[seed; 32]);
        let signature = key.sign(message.as_bytes()).to_bytes();
        Self { message: message.to_owned(), key: key.verifying_key().to_bytes(), signature }
    }

    /// A record whose message was changed after signing.
    pub fn forged(message: &str) -> Self {
        Self { message: message.to_owned(), ..Self::new("something else") }
    }

    pub fn object(&self, id: impl Into<Value>) -> Value {
        let (key, signature) = (const_hex::encode(self.key), const_hex::encode(self.signature));
        json!({"id": id.into(), "message": self.message, "public_key": key, "signature": signature})
    }

    pub fn line(&self, id: impl Into<Value>) -> String {
        format!("{}\n", self.object(id))
    }

    /// The key and signature cells of a CSV row.
    pub fn cells(&self) -> String {
        format!("{},{}", const_hex::encode(self.key), const_hex::encode(self.signature))
    }

    /// A row under `HEADER`, whose message is quoted if it has to be.
    pub fn row(&self, id: &str) -> String {
        if self.message.contains(['"', ',', '\r', '\n']) {
            format!("{id},{},\"{}\"\n", self.cells(), self.message.replace('"', "\"\""))
        } else {
            format!("{id},{},{}\n", self.cells(), self.message)
        }
    }
}

pub fn signature_of(message: &[u8]) -> [u8; 64] {
    SigningKey::from_seed(&SEED).sign(message).to_bytes()
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn objects(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each failure's class and code.
    pub fn codes(&self) -> Vec<String> {
        self.objects().iter().map(|it| format!("{} {}", it["class"], it["code"]).replace('"', "")).collect()
    }

    /// Checks a run of `verify --json`: the count of valid records, and each failure's line and part of its cause.
    #[track_caller]
    pub fn assert_verdicts(&self, valid: usize, failures: &[(usize, &str)]) {
        let objects = self.objects();
        let count = |class| objects.iter().filter(|object| object["class"] == class).count();
        let [invalid, untrusted, unreadable] = ["invalid", "untrusted", "unreadable"].map(count);
        let summary = format!("{valid} valid, {invalid} invalid, {untrusted} untrusted, {unreadable} unreadable;");
        let is_summed_up = self.stderr.lines().last().is_some_and(|last| last.starts_with(&summary));
        assert!(is_summed_up && objects.len() == failures.len(), "{}{:.2000}", self.stderr, self.stdout);
        for (object, (line, cause)) in objects.iter().zip(failures) {
            assert!(object["line"] == *line && object["error"].as_str().unwrap().contains(cause), "{object}");
        }
        assert_eq!(self.status, i32::from(!failures.is_empty()));
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.stderr.contains(cause) && self.stderr.lines().count() == 1, "{}", self.stderr);
        assert_eq!((self.status, self.stdout.as_str()), (2, ""));
    }
}

pub fn bulk(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tughra"));
    command.arg("bulk").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Feeds the child's stdin and waits for it.
pub fn finish(mut child: Child, input: &[u8]) -> Run {
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The command may rightly stop reading early.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    finish(bulk(arguments).spawn().unwrap(), input.as_ref())
}

pub fn verify(input: impl AsRef<[u8]>) -> Run {
    check(&["--any-key"], input)
}

pub fn check(flags: &[&str], input: impl AsRef<[u8]>) -> Run {
    run(&[&["verify", "--json", "-"], flags].concat(), input)
}

pub fn file_of(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

pub fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

pub fn key_file() -> NamedTempFile {
    file_of(const_hex::encode(SEED))
}

pub fn sign(input: impl AsRef<[u8]>) -> Run {
    run(&["sign", "--secret", "-k", path(&key_file()), "-"], input)
}
