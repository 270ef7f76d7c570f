"""The ways in which people save a key, and the ways in which a key file goes wrong."""

import base64
import codecs
import textwrap

from tests.library.cases import ALICE_PUBLIC, ALICE_SECRET

# RFC 8410
SECRET_HEADER = bytes.fromhex("302e020100300506032b656e04220420")
PUBLIC_HEADER = bytes.fromhex("302a300506032b656e032100")
ED25519_SECRET_HEADER = bytes.fromhex("302e020100300506032b657004220420")
ED25519_PUBLIC_HEADER = bytes.fromhex("302a300506032b6570032100")


def b64(data):
    return base64.b64encode(data).decode()


def wrap(text, width):
    return "".join(text[i : i + width] + "\n" for i in range(0, len(text), width))


def pem(label, der, width=64):
    return f"-----BEGIN {label}-----\n{wrap(b64(der), width)}-----END {label}-----\n"


def plain_texts(key):
    digits = key.hex()
    return {
        "hex": digits + "\n",
        "hex in upper case": digits.upper(),
        "hex in mixed case": digits[:31].upper() + digits[31:],
        "0x": f"0x{digits}\n",
        "0X": f"0X{digits.upper()}\n",
        "colons": key.hex(":"),
        "spaces": key.hex(" ", 2),
        "dashes": key.hex("-").upper(),
        "wrapped within a byte": wrap(digits, 21),
        "as openssl -text prints it": textwrap.indent(wrap(key.hex(":"), 45), "    "),
        "C array": "{" + ", ".join(f"0x{byte:02x}" for byte in key) + "};\n",
        "C string": '"' + "".join(f"\\x{byte:02x}" for byte in key) + '"',
        "commented": f"# Zoë's key\n\n{digits}  # do not share\n",
        "from a web page": f"\u201c\u200b{digits[:32]}\u00a0{digits[32:]}\u201d\n",
        "base64": b64(key) + "\n",
        "base64 unpadded": b64(key).rstrip("="),
        "base64 for URLs": base64.urlsafe_b64encode(key).decode(),
        "base64 wrapped": wrap(b64(key), 10),
        "base64 quoted": f"'{b64(key)}'",
    }


def pem_texts(label, der):
    block = pem(label, der)
    return {
        "PEM": block,
        "PEM with text around it": f"Bag Attributes\n  name: Zoë 鍵 #1\n{block}priv:\n  77:07\n",
        "PEM after another block": pem("CERTIFICATE", bytes(100)) + block,
        "PEM wrapped": pem(label, der, 20),
        "PEM with a lower-case label": pem(label.lower(), der).replace("BEGIN", "begin"),
        "PEM indented": textwrap.indent(block, "    "),
        "PEM quoted in mail": textwrap.indent(block, "> "),
        "PEM on one line": block.replace("\n", " "),
        "PEM in JSON": '{"key": "' + block.replace("\n", "\\n") + '"}',
        "PEM without its first and last lines": b64(der),
        "DER in hex": der.hex(),
    }


SAVINGS = {
    "UTF-8": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last line ending": lambda text: text.rstrip().encode(),
    "white space around": lambda text: f"\n \t{text} \n\n".encode(),
    "NUL at the end": lambda text: text.encode() + b"\0",
    "Ctrl-Z at the end": lambda text: text.encode() + b"\x1a",
    "UTF-8 BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16LE BOM, CRLF": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16BE BOM": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16LE": lambda text: text.encode("utf-16-le"),
    "UTF-16BE": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
}


def good_files(key, label=None, header=b""):
    """Files that all hold this key, by name. With a PEM label, it has a DER form."""
    texts, files = plain_texts(key), {"raw": key}
    files["Latin-1"] = texts["commented"].encode("latin-1")
    if label is not None:
        texts |= pem_texts(label, header + key)
        files |= {"DER": header + key, "DER and a line ending": header + key + b"\r\n"}
    return files | {
        f"{form}, {saving}": save(text)
        for form, text in texts.items()
        for saving, save in SAVINGS.items()
    }


SECRET_DER, PUBLIC_DER = SECRET_HEADER + ALICE_SECRET, PUBLIC_HEADER + ALICE_PUBLIC
SECRET_PEM, PUBLIC_PEM = pem("PRIVATE KEY", SECRET_DER), pem("PUBLIC KEY", PUBLIC_DER)
HEX = ALICE_SECRET.hex()

# Files that are not an X25519 secret key, and what the message must say.
BAD_SECRETS = {
    "empty": ("", "empty"),
    "blank": (" \r\n\n", "empty"),
    "only a BOM": (codecs.BOM_UTF8, "empty"),
    "only a UTF-16 BOM": (codecs.BOM_UTF16_LE, "empty"),
    "only a comment": ("# key\n", "empty"),
    "short hex": (HEX[:62], "truncated: it has 31 bytes (read as hex)"),
    "odd hex": (HEX[:63], "truncated: it has 63 hex digits"),
    "hex as long as a raw key": (HEX[:32], "truncated: it has 16 bytes"),
    "hex as long as base64": (HEX[:43], "truncated: it has 43 hex digits"),
    "UTF-16 as long as a raw key": (HEX[:15].encode("utf-16"), "truncated: it has 15 hex digits"),
    "prose as long as a raw key": ("correct horse, battery & staple!", "line 1, column 14"),
    "UTF-8 as long as a raw key": ("ключ" * 4, "line 1, column 1"),
    "long hex": (HEX + "00", "too long: it has 33 bytes"),
    "two keys": (f"{HEX}\n{HEX}\n", "too long: it has 64 bytes"),
    "two keys in base64": (f"{b64(ALICE_SECRET)}\n" * 2, "line 2, column 1"),
    "letter O for zero": ("\n" + HEX.replace("0", "O", 1), "line 2, column 3 is not a hex digit"),
    "words of unknown byte order": (f"0x{HEX[:32]}, 0x{HEX[32:]}", "not a hex digit"),
    "short base64": (b64(ALICE_SECRET)[:40], "truncated: it has 30 bytes (read as base64)"),
    "base64 with bits left over": (b64(ALICE_SECRET)[:42] + "p=", "damaged or truncated"),
    "short raw": (ALICE_SECRET[:31], "truncated: it has 31 bytes (read as raw)"),
    "raw and a line ending": (ALICE_SECRET + b"\n", "a line ending follows"),
    "Kummer public key": (HEX + HEX[:32], "may be a Kummer public key"),
    "DER as long as a raw key": (SECRET_DER[:32], "truncated"),
    "DER and more": (SECRET_DER + b"\1\2", "other data follows"),
    "DER of a later version": (SECRET_DER[:4] + b"\2" + SECRET_DER[5:], "damaged"),
    "DER with a wrong length": (SECRET_DER[:15] + b"\x1f" + SECRET_DER[16:], "damaged"),
    "DER of an unknown algorithm": (SECRET_DER.replace(b"+en", b"+ez"), "unknown kind"),
    "public DER": (PUBLIC_DER, "holds a public key, but an X25519 secret key is needed"),
    "public PEM": (PUBLIC_PEM, "holds a public key, but an X25519 secret key is needed"),
    "public key, mislabelled": (pem("PRIVATE KEY", PUBLIC_DER), "holds a public key"),
    "PEM without END": (SECRET_PEM.partition("-----END")[0], "truncated"),
    "PEM without BEGIN": (SECRET_PEM.partition("\n")[2], "truncated"),
    "PEM with a short body": (pem("PRIVATE KEY", SECRET_DER[:-3]), "truncated"),
    "PEM with no body": (pem("PRIVATE KEY", b""), "truncated"),
    "PEM with a stray character": (SECRET_PEM.replace("MC4", "M*4"), "line 2, column 2"),
    "two PEM keys": (SECRET_PEM * 2, "more than one PRIVATE KEY"),
    "OpenSSH secret key": (pem("OPENSSH PRIVATE KEY", bytes(64)), "OPENSSH PRIVATE KEY"),
    "OpenSSH public key": (f"ssh-ed25519 {b64(bytes(51))} me@example.org\n", "OpenSSH Ed25519"),
    "WireGuard configuration": (f"[Interface]\nPrivateKey = {b64(ALICE_SECRET)}\n", "WireGuard"),
    "one byte over 64 KiB": (HEX.ljust(65537), "over 64 KiB"),
}


def as_bytes(contents):
    return contents.encode() if isinstance(contents, str) else contents


def hex_line(value):
    return value.hex().encode() + b"\n"
