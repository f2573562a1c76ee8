"""Gives majr an account in Elasticsearch, with rights to its own indexes only. A second run sets the password again.

It takes majr's own settings, and the superuser's password from ELASTIC_PASSWORD.
"""

import os
import sys
import time
from dataclasses import replace
from urllib.parse import quote

from majr_catalog.engine.client import Engine, RefusedError
from majr_catalog.errors import EngineError
from majr_catalog.home.settings import Settings, load_settings

# A new engine answers before it can store accounts.
_STARTING = 503
_WAITS = (1, 2, 4, 8, 15, 30)


def make_account(settings: Settings, superuser_password: str) -> None:
    engine = Engine(settings.url, replace(settings, user="elastic", password=superuser_password))
    indexes = {"names": [f"{settings.index}*"], "privileges": ["read", "write", "manage"]}
    name = quote(settings.user, safe="")
    # `monitor` only reads. Without it `GET /` is refused, by which majr tells the two kinds of engine apart.
    engine.request("PUT", f"/_security/role/{name}", {"cluster": ["monitor"], "indices": [indexes]})
    engine.request("PUT", f"/_security/user/{name}", {"password": settings.password, "roles": [settings.user]})


def main() -> None:
    settings = load_settings()
    for wait in (*_WAITS, None):
        try:
            make_account(settings, os.environ["ELASTIC_PASSWORD"])
            break
        except RefusedError as error:
            if error.status == 401:
                sys.exit("The engine refused ELASTIC_PASSWORD. It keeps the one that it was first started with.")
            if error.status != _STARTING or wait is None:
                raise
            time.sleep(wait)


if __name__ == "__main__":
    try:
        main()
    except EngineError as error:
        sys.exit(str(error))
