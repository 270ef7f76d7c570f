use rung::{Ed25519Key, Field, Secret};

fn main() -> Result<(), rung::Error> {
    let (alice, bob) = (Secret::random()?, Secret::random()?);
    let shared = rung::x25519(&alice, &rung::x25519_base(&bob))?;
    assert_eq!(*shared, *rung::x25519(&bob, &rung::x25519_base(&alice))?);
    println!("{shared:?}"); // Secret<32>(..)

    let key = Ed25519Key::from_seed(&*Secret::random()?);
    let signature = key.sign(b"a message");
    rung::ed25519_verify(&signature, b"a message", &key.public_key())?;

    let field = Field::new(&[101])?;
    let x = field.load(&[1, 2, 3])?;
    let mut y = x.clone();
    y.sqr_assign();
    y.mul_assign(&x)?;
    y.add_assign(&x)?;
    let mut out = [0; 3];
    y.store(&mut out)?;
    println!("{out:?}"); // [2, 10, 30]
    Ok(())
}
