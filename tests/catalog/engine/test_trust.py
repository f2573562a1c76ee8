"""Both clients over real TLS, with a CA that has no key usage, as Elasticsearch made them until April 2025."""

import ssl
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from majr_catalog.engine.client import Engine
from majr_catalog.errors import EngineError
from tests.support.proxy import Proxy

PEM = serialization.Encoding.PEM


def certificate(name, key, issuer, issuer_key, extension):
    subject, signer = (x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, one)]) for one in (name, issuer))
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(signer, subject, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    builder = builder.add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False)
    return builder.add_extension(extension, name == issuer).sign(issuer_key, hashes.SHA256())


class Authority:
    """A CA, and a server's certificate for 127.0.0.1 that it has signed."""

    def __init__(self, folder):
        folder.mkdir()
        ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        ca = certificate("CA", ca_key, "CA", ca_key, x509.BasicConstraints(ca=True, path_length=None))
        own = certificate(
            "node", key, "CA", ca_key, x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
        )
        self.ca_print, self.own_print = (one.fingerprint(hashes.SHA256()).hex(":") for one in (ca, own))
        self.file = str(folder / "ca.crt")
        (folder / "ca.crt").write_bytes(ca.public_bytes(PEM))
        secret = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        (folder / "node.pem").write_bytes(secret + own.public_bytes(PEM) + ca.public_bytes(PEM))
        self.server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.server.load_cert_chain(folder / "node.pem")


@pytest.fixture(autouse=True)
def _as_strict_as_python_3_13(monkeypatch):
    create = ssl.create_default_context

    def strict(*arguments, **options):
        context = create(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)


@pytest.mark.parametrize(("as_elastic", "client"), [(True, "elasticsearch-py"), (False, "opensearch-py")])
def test_only_the_named_ca_or_fingerprint_is_trusted(settings, cluster_url, tmp_path, as_elastic, client):
    own, other = Authority(tmp_path / "own"), Authority(tmp_path / "other")
    trusted = [{"ca_file": own.file}, {"ca_fingerprint": own.own_print.upper()}]
    trusted += [{"ca_fingerprint": own.ca_print}] if as_elastic else []
    with Proxy(cluster_url, as_elastic, tls=own.server) as proxy:
        for trust in ({}, {"ca_file": other.file}, {"ca_fingerprint": other.ca_print}):
            with pytest.raises(
                EngineError, match=r"(?i)(certificate verify failed|did not match).*MAJR_CA_FINGERPRINT"
            ):
                Engine(proxy.url, replace(settings, url=proxy.url, password="secret", **trust)).request("GET", "/")
        with pytest.raises(EngineError, match="not valid for 'localhost'"):
            Engine(proxy.url.replace("127.0.0.1", "localhost"), replace(settings, ca_file=own.file)).request("GET", "/")
        assert proxy.seen == []
        for trust in trusted:
            assert Engine(proxy.url, replace(settings, **trust)).request("GET", "/_cluster/health")["cluster_name"]
            assert proxy.seen[-1][2]["user-agent"].startswith(client)


@pytest.mark.parametrize(
    ("url", "variable", "value", "message"),
    [
        ("https://127.0.0.1:1", "MAJR_CA_FILE", "absent.crt", "absent.crt, which cannot be read"),
        ("https://127.0.0.1:1", "MAJR_CA_FILE", __file__, "holds no certificate"),
        ("https://127.0.0.1:1", "MAJR_CA_FINGERPRINT", "ab:cd", "64 hex digits"),
        ("http://127.0.0.1:1", "MAJR_CA_FINGERPRINT", "0" * 64, "does not start with https"),
    ],
    ids=["no file", "no certificate", "short fingerprint", "no TLS"],
)
def test_a_wrong_setting_is_named_before_any_request(majr, monkeypatch, url, variable, value, message):
    monkeypatch.setenv(variable, value)
    assert message in majr("search", "asthma", "--url", url).stderr
