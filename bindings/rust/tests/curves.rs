use rung::{Error, Secret};

use crate::support::{on_each_backend, vectors};

#[test]
fn x25519() {
    let mut base = [0; rung::X25519_POINT_BYTES];
    base[0] = 9;
    on_each_backend(|| {
        for case in vectors("edge_x25519") {
            let scalar: [u8; rung::X25519_SCALAR_BYTES] = case.array("scalar");
            let expected =
                if case.flag("zero") { Err(Error::Point) } else { Ok(case.array("out")) };
            assert_eq!(rung::x25519(&scalar, &case.array("u")).map(|out| *out), expected);
            assert_eq!(rung::x25519_base(&scalar), *rung::x25519(&scalar, &base).unwrap());
        }
    });
}

#[test]
fn x25519_batch() {
    let cases = vectors("edge_x25519");
    let scalars: Vec<[u8; 32]> = cases.iter().map(|case| case.array("scalar")).collect();
    let points: Vec<[u8; 32]> = cases.iter().map(|case| case.array("u")).collect();
    let expected: Vec<Result<[u8; 32], Error>> = cases
        .iter()
        .map(|case| if case.flag("zero") { Err(Error::Point) } else { Ok(case.array("out")) })
        .collect();
    assert!(expected.contains(&Err(Error::Point)));
    let secrets: Vec<_> = scalars.iter().copied().map(Secret::from).collect();
    on_each_backend(|| {
        for n in [0, 1, 5, cases.len()] {
            let of_arrays = rung::x25519_batch(&scalars[..n], &points[..n]).unwrap();
            let of_secrets = rung::x25519_batch(&secrets[..n], &points[..n]).unwrap();
            for results in [of_arrays, of_secrets] {
                let found: Vec<_> = results.into_iter().map(|each| each.map(|out| *out)).collect();
                assert_eq!(found, expected[..n]);
            }
        }
    });
    assert_eq!(rung::x25519_batch(&scalars[..2], &points[..3]).unwrap_err(), Error::Length);
    assert_eq!(rung::x25519_batch(&[&scalars[0]; 3], &points[..2]).unwrap_err(), Error::Length);
}

#[test]
fn raw_kummer() {
    let mut one = [0; rung::KUMMER_SCALAR_BYTES];
    one[0] = 1;
    on_each_backend(|| {
        let base: [u8; rung::KUMMER_POINT_BYTES] = rung::kummer_scalarmult_base(&one);
        let mut on_base = 0;
        for case in vectors("kummer") {
            let (scalar, point) = (case.array("scalar"), case.array("point"));
            assert_eq!(*rung::kummer_scalarmult(&scalar, &point), case.array("result"));
            if point == base {
                assert_eq!(rung::kummer_scalarmult_base(&scalar), case.array("result"));
                on_base += 1;
            }
        }
        assert!(on_base > 0);
    });
}

#[test]
fn kummer_key_exchange() {
    on_each_backend(|| {
        for case in vectors("kummer_dh") {
            let secret = case.array("secret");
            let expected =
                if case.flag("ok") { Ok(case.array("shared")) } else { Err(Error::Point) };
            assert_eq!(rung::kummer_dh(&secret, &case.array("peer")).map(|out| *out), expected);
            assert_eq!(rung::kummer_public_key(&secret), case.array("public"));
        }
    });
}
