"""TLS and tokens, for daemons on TCP."""

import os
import re
import ssl

import grpc

from ._address import Address
from ._errors import InvalidError

File = str | os.PathLike[str]


class Credentials:
    def __init__(self, tls: grpc.ChannelCredentials | None = None, token: str | None = None) -> None:
        self.tls = tls
        self.metadata = (("authorization", "Bearer " + token),) if token else ()


def load(
    address: Address, tls_ca: File | None, tls_cert: File | None, tls_key: File | None, token_file: File | None
) -> Credentials:
    """Only loopback goes without TLS, so a token never crosses a network in the clear."""
    if address.socket_path:
        return Credentials()
    files = [_file("tls_ca", tls_ca), _file("tls_cert", tls_cert), _file("tls_key", tls_key)]
    roots, chain, key = (_read(file) if file else None for file in files)
    for option, pem in ("tls_ca", roots), ("tls_cert", chain), ("tls_key", key):
        if pem is not None and not re.search(rb"-----BEGIN [^\r\n]*\r*\n", pem):
            raise InvalidError(f"{option} must name a PEM file whose lines end in LF or CRLF")
    if (chain is None) != (key is None):
        raise InvalidError("tls_cert and tls_key must be given together")
    if files[1] and files[2]:
        _require_pair(files[1], files[2])
    tls = grpc.ssl_channel_credentials(roots, key, chain) if roots or chain or not address.is_loopback else None
    tokens = _file("token_file", token_file)
    return Credentials(tls, _read_token(tokens) if tokens else None)


def _file(option: str, given: File | None) -> str | None:
    return os.fspath(given or os.environ.get("WARMSORT_" + option.upper(), "")) or None


def _require_pair(chain: str, key: str) -> None:
    """gRPC would only say that it cannot connect."""
    # A pipe cannot be read a second time.
    if os.path.isfile(chain) and os.path.isfile(key):
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_cert_chain(chain, key, password="")
        except ssl.SSLError as failure:
            raise InvalidError(
                f"{key} must be the unencrypted key of the first certificate in {chain}: {failure}"
            ) from None


def _read(file: str) -> bytes:
    with open(file, "rb") as opened:
        return opened.read()


def _read_token(file: str) -> str:
    lines = _read(file).decode("utf-8-sig", "replace").splitlines()
    tokens = [token for line in lines if (token := re.sub(r"(^|\s)#.*", "", line).strip())]
    if len(tokens) != 1 or not re.fullmatch(r"[A-Za-z0-9._~+/=-]{16,1024}", tokens[0]):
        raise InvalidError(f"{file} must hold one token of 16 to 1024 letters, digits or ._~+/=- as UTF-8 text")
    return tokens[0]
