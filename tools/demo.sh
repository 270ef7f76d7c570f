#!/bin/sh
# Usage: demo.sh RUNG
# Alice and Bob agree on a secret over each curve, and Alice signs a message. The keys are thrown
# away afterwards.
set -eu

rung=$1
keys=$(mktemp -d)
trap 'rm -rf "$keys"' EXIT

"$rung" info
for curve in x25519 kummer; do
    for name in alice bob; do
        "$rung" $curve keygen -o "$keys/$name.$curve"
        "$rung" $curve public "$keys/$name.$curve" -o "$keys/$name.$curve.pub"
    done
    alice=$("$rung" $curve derive "$keys/alice.$curve" "$keys/bob.$curve.pub")
    bob=$("$rung" $curve derive "$keys/bob.$curve" "$keys/alice.$curve.pub")

    echo
    echo "$curve key exchange"
    echo "  Alice sends    $(cat "$keys/alice.$curve.pub")"
    echo "  Bob sends      $(cat "$keys/bob.$curve.pub")"
    echo "  Alice derives  $alice"
    echo "  Bob derives    $bob"
    if [ "$alice" != "$bob" ]; then
        echo "demo: the two secrets differ" >&2
        exit 1
    fi
    echo "  They agree."
done

"$rung" ed25519 keygen -o "$keys/signer"
"$rung" ed25519 public "$keys/signer" -o "$keys/signer.pub"
echo "Pay Bob 5" | "$rung" ed25519 sign "$keys/signer" - -o "$keys/signature"
bob_accepts() {
    echo "$1" | "$rung" ed25519 verify "$keys/signer.pub" "$keys/signature" - >/dev/null 2>&1
}

echo
echo "ed25519 signature"
echo "  Alice's key    $(cat "$keys/signer.pub")"
echo "  Alice signs    Pay Bob 5"
echo "  Signature      $(cat "$keys/signature")"
if ! bob_accepts "Pay Bob 5" || bob_accepts "Pay Bob 500"; then
    echo "demo: the signature got a wrong verdict" >&2
    exit 1
fi
echo "  Bob accepts it for that message, and rejects it for 'Pay Bob 500'."
