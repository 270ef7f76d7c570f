use std::io;

use rung::{Ed25519Key, Ed25519Signer, Ed25519Verifier, Error, Sha512};

use crate::support::{from_hex, on_each_backend, vectors};

fn verdict(is_valid: bool) -> Result<(), Error> {
    is_valid.then_some(()).ok_or(Error::Signature)
}

fn key(seed: &str) -> Ed25519Key {
    Ed25519Key::from_seed(&from_hex(seed).try_into().unwrap())
}

#[test]
fn every_verdict_of_both_rules() {
    on_each_backend(|| {
        for case in vectors("edge_ed25519_verify") {
            let (sig, message, key) = (case.array("sig"), case.bytes("msg"), case.array("pk"));
            let (strict, zip215) = (verdict(case.flag("libsodium")), verdict(case.flag("zip215")));
            assert_eq!(rung::ed25519_verify(&sig, &message, &key), strict);
            assert_eq!(rung::ed25519_verify_zip215(&sig, &message, &key), zip215);
            let mut verifier = Ed25519Verifier::new(&sig, &key);
            verifier.update(&message);
            assert_eq!((verifier.verify(), verifier.verify_zip215()), (strict, zip215));
        }
    });
}

/// RFC 8032, section 7.1, TEST 1.
#[test]
fn the_empty_message() {
    let key = key("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60");
    assert_eq!(key.public_key()[..8], from_hex("d75a980182b10ab7"));
    assert_eq!(key.sign(&[])[56..], from_hex("655141438e7a100b"));
    assert_eq!(Ed25519Signer::new(&key).rewind().finish(), Ok(key.sign(&[])));
}

/// RFC 8032, section 7.2, foo.
#[test]
fn with_a_context() {
    let key = key("0305334e381af78f141cb666f6199f57bc3495335a256a95bd2a55bf546663f6");
    let (message, public) = (from_hex("f726936d19c800494e3fdaff20b276a8"), key.public_key());
    let sig = key.sign_ctx(&message, b"foo").unwrap();
    assert_eq!(sig[56..], from_hex("1f4b888e4e7edb0d"));
    for verify in [rung::ed25519ctx_verify, rung::ed25519ctx_verify_zip215] {
        assert_eq!(verify(&sig, &message, b"foo", &public), Ok(()));
        assert_eq!(verify(&sig, &message, b"bar", &public), Err(Error::Signature));
        assert_eq!(verify(&sig, &message, &[0; 256], &public), Err(Error::Context));
    }
    assert!(key.sign_ctx(&message, &[0; rung::ED25519_MAX_CONTEXT_BYTES]).is_ok());
    assert_eq!(key.sign_ctx(&message, &[0; 256]), Err(Error::Context));
}

/// RFC 8032, section 7.3.
#[test]
fn prehashed() {
    let key = key("833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42");
    let mut hasher = Sha512::new();
    hasher.update(b"a");
    io::copy(&mut &b"bc"[..], &mut hasher).unwrap();
    let digest = hasher.finish();
    assert_eq!(digest, rung::sha512(b"abc"));
    let sig = key.sign_ph(&digest, b"").unwrap();
    assert_eq!(sig[56..], from_hex("aad11c2a26083406"));
    for verify in [rung::ed25519ph_verify, rung::ed25519ph_verify_zip215] {
        assert_eq!(verify(&sig, &digest, b"", &key.public_key()), Ok(()));
        assert_eq!(verify(&sig, &digest, b"a", &key.public_key()), Err(Error::Signature));
    }
}

#[test]
fn the_passes_of_a_signer_must_agree() {
    let key = Ed25519Key::from_seed(&[7; 32]);
    for (again, expected) in
        [(b"message", Ok(key.sign(b"message"))), (b"massage", Err(Error::Stream))]
    {
        let mut first = Ed25519Signer::new(&key);
        first.update(b"mess");
        first.update(b"age");
        let mut second = first.rewind();
        io::copy(&mut &again[..], &mut second).unwrap();
        assert_eq!(second.finish(), expected);
    }
}

#[test]
fn debug_prints_no_key() {
    let key = Ed25519Key::from_seed(&[7; 32]);
    let public = key.public_key();
    assert_eq!(
        format!("{key:?}"),
        format!("Ed25519Key {{ raw: Secret<96>(..), public_key: {public:?} }}")
    );
    assert_eq!(format!("{:?}", Ed25519Signer::new(&key)), "Ed25519Signer(Secret<593>(..))");
}
