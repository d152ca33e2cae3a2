"""How documents name an OpenSSH public key."""

import base64
import hashlib


def fingerprint(public_key: str) -> str:
    """The fingerprint as `ssh-keygen -l` prints it."""
    blob = base64.b64decode(public_key.split()[1] + "===")
    return "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")
