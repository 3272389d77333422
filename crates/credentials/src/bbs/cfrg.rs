//! BBS as in draft-irtf-cfrg-bbs-signatures, byte for byte. A signature is (A, e).

use zeroize::Zeroizing;

use super::{Public, Secret, Suite, Witness, disclosed_terms, on_messages};
use crate::bls::{G1, G2, Group, Scalar, SignatureGroup, Sum, encode_points};
use crate::error::Result;
use crate::hash::Expander;
use crate::scheme::{Engine, Fields, Report, Showing};
use crate::{Error, Invalid, Sizes};

/// The random scalars of a proof, besides one for each hidden message.
pub(super) const FIXED_RANDOM: usize = 5;

pub struct Cfrg<const SHAKE: bool>;

impl<const SHAKE: bool> Cfrg<SHAKE> {
    pub(super) const SUITE: Suite = if SHAKE {
        Suite { id: "BBS_BLS12381G1_XOF:SHAKE-256_SSWU_RO_H2G_HM2S_", expander: Expander::shake256 }
    } else {
        Suite { id: "BBS_BLS12381G1_XMD:SHA-256_SSWU_RO_H2G_HM2S_", expander: Expander::sha256 }
    };

    /// The draft's `KeyGen`. Its default tag starts with the suite's identifier, not the interface's.
    pub fn derive(material: &[u8], info: &[u8], tag: Option<&[u8]>) -> Result<(Secret, Vec<u8>)> {
        let default_tag = Self::SUITE.id.replace("H2G_HM2S_", "KEYGEN_DST_");
        let tag = tag.unwrap_or(default_tag.as_bytes());
        let info_len = u16::try_from(info.len()).map_err(|_| Error::KeyMaterial)?;
        if material.len() < 32 || tag.len() > 255 {
            return Err(Error::KeyMaterial);
        }
        let x = Scalar::hash(
            (Self::SUITE.expander)().update(material).update(&info_len.to_be_bytes()).update(info),
            &[tag],
        );
        Ok(Secret::with_public::<G1>(x))
    }

    /// `points` are Abar, Bbar, D, T1 and T2, encoded.
    pub(super) fn challenge(
        showing: &Showing,
        values: impl Iterator<Item = Scalar>,
        points: &[u8],
        domain: Scalar,
    ) -> Scalar {
        let mut input = (Self::SUITE.expander)();
        input.number(showing.disclosed.len());
        for (&position, value) in showing.disclosed.iter().zip(values) {
            input.number(position).update(&value.encode());
        }
        Self::SUITE.scalar(input.update(points).update(&domain.encode()).field(showing.nonce))
    }

    pub(super) fn prove_with(
        public: &Public<G1>,
        witness: &Witness<G1>,
        showing: &Showing,
        random: &[Scalar],
    ) -> Vec<u8> {
        let (&[r1, r2, mask_e, mask_r1, mask_r3], masks) =
            random.split_first_chunk::<FIXED_RANDOM>().expect("the fixed scalars come first");
        let signed = &witness.signed;
        let d = *signed.b * r2;
        let (a_bar, b_bar) = (*witness.a * (r1 * r2), *witness.xa * (r1 * r2));
        let t1 = a_bar * mask_e + d * mask_r1;
        let t2 = d * mask_r3 + public.bases().sum(on_messages(&showing.hidden, masks.iter().copied()));
        let mut proof = encode_points(&[a_bar, b_bar, d, t1, t2]);
        let c = Self::challenge(showing, signed.at(showing.disclosed), &proof, signed.domain);

        proof.truncate(3 * G1::BYTES);
        let fixed = [mask_e + c * *witness.e, mask_r1 - c * r1, mask_r3 - c * r2.invert()];
        let hidden = masks.iter().zip(signed.at(&showing.hidden)).map(|(&mask, message)| mask + c * message);
        proof.extend(fixed.into_iter().chain(hidden).chain([c]).flat_map(Scalar::encode));
        proof
    }
}

impl<const SHAKE: bool> Engine for Cfrg<SHAKE> {
    type Secret = Secret;
    type Public = Public<G1>;
    type Witness = Witness<G1>;

    fn sizes(_count: usize, hidden: usize) -> Sizes {
        Sizes {
            secret_key: Scalar::BYTES,
            public_key: G2::BYTES,
            signature: G1::BYTES + Scalar::BYTES,
            proof: 3 * G1::BYTES + (4 + hidden) * Scalar::BYTES,
        }
    }

    fn generate(_count: usize, _report: Report) -> Result<(Secret, Vec<u8>)> {
        Ok(Secret::with_public::<G1>(Scalar::random(1)?[0]))
    }

    fn decode_public(bytes: &[u8], count: usize) -> Result<Public<G1>> {
        Public::decode(Self::SUITE, bytes, count, 0)
    }

    fn encode_secret(secret: &Secret) -> Zeroizing<Vec<u8>> {
        secret.encode()
    }

    fn decode_secret(bytes: &[u8], public: &Public<G1>) -> Result<Secret> {
        Secret::decode(bytes, public)
    }

    fn sign(secret: &Secret, public: &Public<G1>, header: &[u8], messages: &[&[u8]]) -> Result<Vec<u8>> {
        let signed = public.commit(header, messages, &[]);
        let mut input = (Self::SUITE.expander)();
        for scalar in [&*secret.0].into_iter().chain(signed.messages.iter()).chain([&signed.domain]) {
            input.update(&scalar.encode());
        }
        Ok(signed.sign(secret, Self::SUITE.scalar(&input)))
    }

    fn verify(public: &Public<G1>, header: &[u8], messages: &[&[u8]], signature: &[u8]) -> Result<Witness<G1>> {
        let mut fields = Fields(signature);
        let (a, e) = (fields.point()?, fields.scalar()?);
        public.verify(public.commit(header, messages, &[]), a, e)
    }

    fn prove(public: &Public<G1>, witness: &Witness<G1>, showing: &Showing) -> Result<Vec<u8>> {
        Ok(Self::prove_with(public, witness, showing, &Scalar::random(FIXED_RANDOM + showing.hidden.len())?))
    }

    fn verify_proof(
        public: &Public<G1>,
        header: &[u8],
        showing: &Showing,
        values: &[&[u8]],
        proof: &[u8],
    ) -> Result<()> {
        let mut fields = Fields(proof);
        let (a_bar, b_bar, d) = (fields.point()?, fields.point()?, fields.point()?);
        let (z_e, z_r1, z_r3) = (fields.scalar()?, fields.scalar()?, fields.scalar()?);
        let (z_hidden, c) = (fields.scalars(showing.hidden.len())?, fields.scalar()?);
        let (domain, values) = (public.domain(header), Self::SUITE.messages(values));

        let t1 = Sum::new().points_vartime(&[(b_bar, c), (a_bar, z_e), (d, z_r1)]);
        let terms = disclosed_terms(c, domain, showing.disclosed, &values)
            .chain(on_messages(&showing.hidden, z_hidden.iter().copied()));
        let t2 = Sum::new().points_vartime(&[(d, z_r3)]).bases_vartime(public.bases(), terms);
        let points = [&proof[..3 * G1::BYTES], &encode_points(&[t1.finish(), t2.finish()])].concat();
        let knows_openings = Self::challenge(showing, values.iter().copied(), &points, domain).equals_vartime(c);
        if !(knows_openings && G1::is_times_secret(&public.w, &a_bar, &b_bar)) {
            return Err(Invalid::Proof.into());
        }
        Ok(())
    }
}
