"""The staff PIN and the visitors' history codes. Only their hashes are ever stored."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Mapping

SHORTEST_PIN, LONGEST_PIN = 4, 12
CODE_LENGTH = 11  # ten random digits and a check digit

_PIN_HASH = re.compile(r"scrypt\$([0-9a-f]{32})\$([0-9a-f]{64})")
# The same everywhere, since a code is looked up by its hash, also after a merge.
_CODE_SALT = b"cogkiosk history code"


def is_pin(text: str) -> bool:
    return bool(re.fullmatch(f"[0-9]{{{SHORTEST_PIN},{LONGEST_PIN}}}", text))


def is_pin_hash(text: str) -> bool:
    return bool(_PIN_HASH.fullmatch(text))


def hash_pin(pin: str, like: str = "") -> str:
    """With the salt of the hash `like`, trying a PIN against both takes no longer than one."""
    parts = _PIN_HASH.fullmatch(like)
    salt = bytes.fromhex(parts[1]) if parts else secrets.token_bytes(16)
    return f"scrypt${salt.hex()}${_scrypt(pin, salt)}"


def whose_pin(pin: str, hashes: Mapping[str, str]) -> str | None:
    """`hashes` are by name. Return the first name whose PIN this is."""
    by_salt: dict[str, str] = {}
    for name, pin_hash in hashes.items():
        if parts := _PIN_HASH.fullmatch(pin_hash):
            if parts[1] not in by_salt:
                by_salt[parts[1]] = _scrypt(pin, bytes.fromhex(parts[1]))
            if hmac.compare_digest(by_salt[parts[1]], parts[2]):
                return name
    return None


def new_code() -> str:
    digits = f"{secrets.randbelow(10**10):010}"
    return digits + _check_digit(digits)


def is_code(text: str) -> bool:
    return len(text) == CODE_LENGTH and text[-1] == _check_digit(text[:-1])


def hash_code(code: str) -> str:
    return _scrypt(code, _CODE_SALT)


def grouped(code: str) -> str:
    return " ".join(code[start : start + 4] for start in range(0, len(code), 4))


def _check_digit(digits: str) -> str:
    """Luhn's, which catches any one wrong digit and nearly every swap of neighbours."""
    weighted = (int(digit) * (2 - place % 2) for place, digit in enumerate(reversed(digits)))
    return str(-sum(sum(divmod(value, 10)) for value in weighted) % 10)


def _scrypt(secret: str, salt: bytes) -> str:
    # 8 MB, five times over: as slow to guess as a larger one, within the kiosk's memory.
    return hashlib.scrypt(secret.encode(), salt=salt, n=2**13, r=8, p=5, dklen=32).hex()
