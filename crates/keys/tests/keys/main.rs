//! Keys through the public interface. The command's tests check them against openssl, ssh-keygen and minisign.

mod damage;
mod round_trips;
mod signing;
mod vectors;

use tughra_keys::SecretKey;

fn key() -> SecretKey {
    SecretKey::load([0x42; 32].map(|byte: u8| format!("{byte:02x}")).concat(), None).unwrap()
}

fn text(bytes: impl AsRef<[u8]>) -> String {
    String::from_utf8(bytes.as_ref().into()).unwrap()
}
