import rung

alice, bob = rung.random(32), rung.random(32)
shared = rung.x25519(alice, rung.x25519_base(bob))
assert shared == rung.x25519(bob, rung.x25519_base(alice))

try:
    rung.x25519(alice, bytes(32))
except rung.PointError as error:
    print(error)

key = rung.Ed25519Key(rung.random(32))
signature = key.sign(b"a message")
rung.ed25519_verify(signature, b"a message", key.public_key)  # or raises rung.SignatureError

field = rung.Field("P-256")
x = field.load(field.encode([1, 2, 3]))
print(field.decode((x.sqr() * x + x).store()))  # [2, 10, 30]
