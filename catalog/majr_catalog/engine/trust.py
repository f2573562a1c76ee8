"""Which certificates an engine's client trusts."""

import re
import ssl
from typing import Any

from majr_catalog.errors import EngineError
from majr_catalog.home.settings import Settings


def trust_options(url: str, settings: Settings) -> dict[str, Any]:
    """Return the options, which both clients name alike, for MAJR_CA_FINGERPRINT or else MAJR_CA_FILE."""
    if not url.startswith("https:"):
        if settings.ca_fingerprint and settings.url:
            raise EngineError("MAJR_CA_FINGERPRINT is set, but MAJR_URL does not start with https://. Correct one.")
        return {}
    if settings.ca_fingerprint:
        fingerprint = settings.ca_fingerprint.replace(":", "")
        if not re.fullmatch(r"[0-9a-fA-F]{64}", fingerprint):
            raise EngineError("MAJR_CA_FINGERPRINT must be a SHA-256 fingerprint: 64 hex digits, colons allowed.")
        # The fingerprint takes the place of a signature that the system would trust.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return {"ssl_context": context, "ssl_assert_fingerprint": fingerprint}
    return {"ssl_context": _context_trusting(settings.ca_file)} if settings.ca_file else {}


def _context_trusting(ca_file: str) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError as error:
        raise EngineError(f"MAJR_CA_FILE names {ca_file}, which holds no certificate in PEM format.") from error
    except OSError as error:
        raise EngineError(f"MAJR_CA_FILE names {ca_file}, which cannot be read: {error.strerror}.") from error
    # Python 3.13 demands a key usage of every CA, and Elasticsearch made them without one until April 2025.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
