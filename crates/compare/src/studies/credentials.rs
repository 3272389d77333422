//! The comparison of Tsutsumi, Watanabe and Sako, with BBS added: four steps by the number of attributes, and sizes.

use std::rc::Rc;
use std::thread;

use tughra_credentials::{Bbs, BbsPlus, BbsPlusG2, Cl2048, Ps, Scheme, SecretKey};

use super::Prepared;
use crate::plan::{Place, Plan};
use crate::report::Findings;
use crate::table::{Subject, Table, Unit};

const ATTRIBUTES: [usize; 5] = [2, 15, 30, 45, 60];
/// The column of the count at which the disclosed attributes are varied, and conclusions drawn.
const USUAL: usize = 2;
const DISCLOSED: [usize; 4] = [1, 10, 20, 29];
const HEADER: &[u8] = b"study";
const NONCE: &[u8] = b"the verifier's nonce";

const SIGN: usize = 0;
const VERIFY: usize = 1;
/// Proving, verifying the proof and its size are three tables in a row, for each quantity.
const BY_ATTRIBUTES: usize = 2;
const BY_DISCLOSED: usize = 5;
const PUBLIC_KEY: usize = 8;
const FIXED_SIZES: usize = 9;

const NOTES: &[&str] = &[
    "The issuer's key is prepared once, and proofs start from a credential that has been verified.",
    "CL has a modulus of 2048 bits; its key and signature include the issuer's proofs that they are well formed.",
];

pub fn plan() -> Prepared<Plan> {
    let by_attributes = |title, unit| Table::along(title, unit, "number of attributes", &ATTRIBUTES);
    let by_disclosed = |title, unit| Table::along(title, unit, "number disclosed", &DISCLOSED);
    let time = Unit::Milliseconds;
    let mut plan = Plan::new([
        by_attributes("Signing", time),
        by_attributes("Verifying a signature", time),
        by_attributes("Proving, with one disclosed", time),
        by_attributes("Verifying a proof, with one disclosed", time),
        by_attributes("Proof size, with one disclosed", Unit::Bytes),
        by_disclosed("Proving, with 30 attributes", time),
        by_disclosed("Verifying a proof, with 30 attributes", time),
        by_disclosed("Proof size, with 30 attributes", Unit::Bytes),
        by_attributes("Public key size", Unit::Bytes),
        Table::new("Other sizes, with 30 attributes", Unit::Bytes, &["secret key", "signature"]),
    ]);
    let on_blst = |algorithm| Subject { algorithm, library: "tughra on blst" };
    add::<Bbs>(&mut plan, on_blst("BBS"))?;
    add::<BbsPlus>(&mut plan, on_blst("BBS+"))?;
    add::<BbsPlusG2>(&mut plan, on_blst("BBS+ in G2"))?;
    add::<Ps>(&mut plan, on_blst("PS"))?;
    add::<Cl2048>(&mut plan, Subject { algorithm: "CL", library: "tughra on crypto-bigint" })?;
    Ok(plan)
}

/// A key, its attributes, and their signature.
struct Issued<S: Scheme> {
    key: SecretKey<S>,
    attributes: Vec<String>,
    signature: Vec<u8>,
}

impl<S: Scheme> Issued<S> {
    fn new(count: usize) -> Prepared<Self> {
        let (key, attributes) = (SecretKey::generate(count)?, (0..count).map(|at| format!("attribute {at}")));
        let attributes: Vec<_> = attributes.collect();
        let issued = Self { signature: key.sign(HEADER, &attributes)?, key, attributes };
        // The first check of a CL signature also checks the key, which is part of preparing it.
        if issued.accepts(&issued.signature) { Ok(issued) } else { Err("a new signature does not verify".into()) }
    }

    fn accepts(&self, signature: &[u8]) -> bool {
        self.key.public_key().verify(HEADER, &self.attributes, signature).is_ok()
    }

    fn accepts_proof(&self, disclosed: usize, proof: &[u8]) -> bool {
        let shown: Vec<_> = self.attributes[..disclosed].iter().enumerate().collect();
        self.key.public_key().verify_proof(HEADER, &shown, NONCE, proof).is_ok()
    }
}

fn add<S: Scheme>(plan: &mut Plan, subject: Subject) -> Prepared<()> {
    // Each CL key is a search for primes.
    let keys = thread::scope(|scope| {
        ATTRIBUTES.map(|count| scope.spawn(move || Issued::<S>::new(count))).map(|search| search.join())
    });
    for (column, issued) in keys.into_iter().enumerate() {
        let issued = Rc::new(issued.map_err(|_| "key generation failed")??);
        let [signer, checker, holder] = [(); 3].map(|()| issued.clone());
        let sign = move |_| signer.key.sign(HEADER, &signer.attributes);
        plan.time((SIGN, subject, column), 1, sign, move |_, made| made.is_ok_and(|made| checker.accepts(&made)));
        plan.time((VERIFY, subject, column), 1, move |_| holder.accepts(&holder.signature), |_, holds| holds);
        add_proofs(plan, (BY_ATTRIBUTES, subject, column), &issued, 1)?;
        plan.count((PUBLIC_KEY, subject, column), issued.key.public_key().as_bytes().len());
        if column == USUAL {
            for (column, disclosed) in DISCLOSED.into_iter().enumerate() {
                add_proofs(plan, (BY_DISCLOSED, subject, column), &issued, disclosed)?;
            }
            plan.count((FIXED_SIZES, subject, 0), issued.key.to_bytes().len());
            plan.count((FIXED_SIZES, subject, 1), issued.signature.len());
        }
    }
    Ok(())
}

fn add_proofs<S: Scheme>(plan: &mut Plan, first: Place, issued: &Rc<Issued<S>>, disclosed: usize) -> Prepared<()> {
    let ((table, subject, column), positions) = (first, (0..disclosed).collect::<Vec<_>>());
    let credential = issued.key.public_key().verify(HEADER, &issued.attributes, &issued.signature)?;
    let (proof, [checker, verifier]) = (credential.prove(&positions, NONCE)?, [issued.clone(), issued.clone()]);
    plan.count((table + 2, subject, column), proof.len());
    plan.time(
        first,
        1,
        move |_| credential.prove(&positions, NONCE),
        move |_, made| made.is_ok_and(|made| checker.accepts_proof(disclosed, &made)),
    );
    plan.time((table + 1, subject, column), 1, move |_| verifier.accepts_proof(disclosed, &proof), |_, holds| holds);
    Ok(())
}

/// For each scheme, its last column as a multiple of its first.
fn growth(change: &str, table: &Table) -> String {
    let factors = table.rows.iter().filter_map(|row| {
        Some(format!("{:.2} for {}", (*row.cells.last()?)?.value / row.cells[0]?.value, row.subject.algorithm))
    });
    format!("{change} by {}.", factors.collect::<Vec<_>>().join(", "))
}

pub fn conclude(tables: Vec<Table>) -> Findings {
    let compared = [
        ("Signing 30 attributes", SIGN, USUAL),
        ("Verifying that signature", VERIFY, USUAL),
        ("Proving, with one of 30 disclosed", BY_ATTRIBUTES, USUAL),
        ("Verifying that proof", BY_ATTRIBUTES + 1, USUAL),
        ("The size of that proof", BY_ATTRIBUTES + 2, USUAL),
        ("The size of the public key", PUBLIC_KEY, USUAL),
        ("The size of the signature", FIXED_SIZES, 1),
    ];
    let summary = |(work, table, column): (_, usize, _)| tables[table].summary(work, &tables[table].ranking(column));
    let trends = [
        growth("Going from 2 attributes to 60 multiplies the time to prove", &tables[BY_ATTRIBUTES]),
        growth("Disclosing 29 of 30 in place of one multiplies the time to prove", &tables[BY_DISCLOSED]),
        growth("It multiplies the time to verify the proof", &tables[BY_DISCLOSED + 1]),
    ];
    let conclusions = compared.map(summary).into_iter().chain(trends).collect();
    Findings { notes: NOTES, tables, conclusions }
}
