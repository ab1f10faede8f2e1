"""A resumed TLS 1.2 session with AES-128-GCM, which needs no certificate. See RFC 5246 and RFC 5288."""

import hashlib
import hmac
import struct

from wgym_desktop.apps_setup.wireshark.traffic import Connection

_VERSION, _SUITE = b"\3\3", b"\xc0\x2f"
_CHANGE_CIPHER, _HANDSHAKE, _DATA = 20, 22, 23
_CLIENT_HELLO, _SERVER_HELLO, _FINISHED = 1, 2, 20


class Session:
    def __init__(self, connection: Connection, name: str) -> None:
        self.connection, self.counts = connection, [0, 0]
        self.random, theirs, self.secret, ticket = map(connection.network.rng.randbytes, (32, 32, 48, 32))
        self.keys = self._expand(b"key expansion" + theirs + self.random, 40)
        names = _sized(b"\0\0" + _sized(_sized(b"\0" + _sized(name.encode()))))
        offer = _VERSION + self.random + _sized(ticket, 1) + _sized(_SUITE) + b"\1\0" + names
        self.said = b""
        connection.ask(_record(_HANDSHAKE, self._say(_CLIENT_HELLO, offer)))
        choice = self._say(_SERVER_HELLO, _VERSION + theirs + _sized(ticket, 1) + _SUITE + b"\0")
        connection.answer(_record(_HANDSHAKE, choice) + self._finished(1, b"server finished"))
        connection.ask(self._finished(0, b"client finished"))

    @property
    def label(self) -> str:
        """What a key log has before the secret."""
        return f"CLIENT_RANDOM {self.random.hex()}"

    def exchange(self, asked: bytes, answered: bytes) -> None:
        self.connection.ask(self._sealed(0, _DATA, asked)).answer(self._sealed(1, _DATA, answered))

    def _say(self, kind: int, body: bytes) -> bytes:
        message = bytes([kind]) + _sized(body, 3)
        self.said += message
        return message

    def _finished(self, side: int, label: bytes) -> bytes:
        proof = self._say(_FINISHED, self._expand(label + hashlib.sha256(self.said).digest(), 12))
        return _record(_CHANGE_CIPHER, b"\1") + self._sealed(side, _HANDSHAKE, proof)

    def _sealed(self, side: int, kind: int, plain: bytes) -> bytes:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM  # Listing tasks must not pay for it.

        key, salt = self.keys[16 * side :][:16], self.keys[32 + 4 * side :][:4]
        count = self.counts[side].to_bytes(8)
        self.counts[side] += 1
        header = count + struct.pack("!B2sH", kind, _VERSION, len(plain))
        return _record(kind, count + AESGCM(key).encrypt(salt + count, plain, header))

    def _expand(self, seed: bytes, size: int) -> bytes:
        chain, output = seed, b""
        while len(output) < size:
            chain = hmac.digest(self.secret, chain, "sha256")
            output += hmac.digest(self.secret, chain + seed, "sha256")
        return output[:size]


def _sized(data: bytes, width: int = 2) -> bytes:
    return len(data).to_bytes(width) + data


def _record(kind: int, data: bytes) -> bytes:
    return bytes([kind]) + _VERSION + _sized(data)
