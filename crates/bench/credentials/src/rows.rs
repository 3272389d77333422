//! The four rows of one library's scheme at one number of attributes.

use crate::suite::Suite;

pub const HEADER: &[u8] = b"benchmark";
pub const NONCE: &[u8] = b"a verifier's nonce, of 32 bytes.";
const STEPS: [&str; 4] = ["sign", "verify", "prove", "verify-proof"];

pub fn messages(count: usize) -> Vec<Vec<u8>> {
    (0..count).map(|position| format!("{position:032}").into_bytes()).collect()
}

/// Rows borrow their keys until the program ends.
pub fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub struct Rows<'a> {
    suite: &'a mut Suite,
    operations: [String; 4],
    peer: &'a str,
    pub count: usize,
}

/// Calls `set_up` only if one of its rows is wanted, since some keys take seconds.
pub fn register(suite: &mut Suite, scheme: &str, peer: &str, count: usize, set_up: fn(Rows)) {
    let operations = STEPS.map(|step| format!("cred_{scheme}_{step}_{count}"));
    if operations.iter().any(|operation| suite.wants(operation, peer)) {
        set_up(Rows { suite, operations, peer, count });
    }
}

impl Rows<'_> {
    /// Each step takes what the one before made, and panics unless it succeeds. A proof shows the first attribute.
    pub fn add<Signature: 'static, Credential: 'static, Proof: 'static>(
        self,
        sign: impl Fn() -> Signature + 'static,
        verify: impl Fn(&Signature) -> Credential + 'static,
        prove: impl Fn(&Credential) -> Proof + 'static,
        verify_proof: impl Fn(&Proof) + 'static,
    ) {
        let signature = sign();
        let credential = verify(&signature);
        // Several, so that variable-time code does not meet the same digits again and again.
        let proofs = [(); 4].map(|()| prove(&credential));
        self.suite.add(&self.operations[0], self.peer, 1, [()], move |()| sign());
        self.suite.add(&self.operations[1], self.peer, 1, [signature], verify);
        self.suite.add(&self.operations[2], self.peer, 1, [credential], prove);
        self.suite.add(&self.operations[3], self.peer, 1, proofs, verify_proof);
    }
}
