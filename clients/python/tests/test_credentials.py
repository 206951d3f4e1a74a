import subprocess

import numpy as np
import pytest
from daemons import MIB, ROOT, Daemon

import warmsort

TOKEN = "0123456789abcdef"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    subprocess.run([ROOT / "scripts/make-certificates", folder], check=True)
    (folder / "token").write_text(f"\ufeff# the lab\r\n {TOKEN} \r\n", "utf-8")
    (folder / "unknown").write_text(TOKEN[::-1])
    (folder / "two").write_text(f"{TOKEN}\n{TOKEN}\n")
    (folder / "returns.pem").write_bytes((folder / "alice.pem").read_bytes().replace(b"\n", b"\r"))
    return folder


@pytest.fixture(scope="module")
def connect(files):
    options = {"tls-cert": "server.pem", "tls-key": "server.key", "tls-client-ca": "ca.pem", "token-file": "token"}
    with Daemon(files, *(f"--{option}={files / name}" for option, name in options.items())) as daemon:

        def connect(**changes):
            names = {"tls_ca": "ca.pem", "tls_cert": "alice.pem", "tls_key": "alice.key", "token_file": "token"}
            return warmsort.connect(
                daemon.tcp, **{key: name and files / name for key, name in (names | changes).items()}
            )

        yield connect


def test_every_call_and_connection_carries_them(connect, files, monkeypatch):
    monkeypatch.setenv("WARMSORT_TOKEN_FILE", str(files / "token"))
    data = np.arange(2 * MIB)
    with connect(token_file=None) as gpu, gpu.upload(data) as resident:
        assert gpu.sort([2, 1]).tolist() == [1, 2]
        assert np.array_equal(resident.fetch(), data)


@pytest.mark.parametrize(
    ("changes", "error", "complaint"),
    [
        ({"token_file": None}, warmsort.DeniedError, "needs a token"),
        ({"token_file": "unknown"}, warmsort.DeniedError, "does not know that token"),
        ({"token_file": "two"}, warmsort.InvalidError, "must hold one token"),
        ({"tls_key": None}, warmsort.InvalidError, "together"),
        ({"tls_key": "bob.key"}, warmsort.InvalidError, r"bob\.key must be the unencrypted key .*alice\.pem"),
        ({"tls_ca": "token"}, warmsort.InvalidError, "tls_ca must name a PEM file"),
        ({"tls_cert": "returns.pem"}, warmsort.InvalidError, "tls_cert must name a PEM file whose lines end in"),
        ({"tls_ca": "stranger.pem"}, warmsort.UnreachableError, "check its TLS settings"),
        ({"tls_cert": None, "tls_key": None}, warmsort.UnreachableError, "check its TLS settings"),
        ({"tls_ca": None, "tls_cert": None, "tls_key": None}, warmsort.UnreachableError, "check its TLS settings"),
    ],
)
def test_wrong_ones_are_refused(connect, changes, error, complaint):
    with pytest.raises(error, match=complaint):
        connect(**changes)


@pytest.mark.parametrize(
    ("host", "tls"),
    [("127.0.0.1", False), ("localhost", False), ("[::1]", False), ("127.0.0.1.example", True), ("192.0.2.1", True)],
)
def test_only_loopback_goes_without_tls(host, tls):
    address = warmsort._address.Address.parse(host + ":1")
    assert bool(warmsort._credentials.load(address, None, None, None, None).tls) == tls
