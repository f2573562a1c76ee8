"""`majr serve`."""

import math
from dataclasses import replace

import click

from majr.cli.messages import show_site_log
from majr.cli.options import setting_options, settings

DEFAULT_PORT = 8765

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    envvar="MAJR_PORT",
    show_default=True,
    show_envvar=True,
    help="0 takes any free port.",
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@port_option
@click.option("--prefix", default="", metavar="PATH", help="Serve under this path, such as /majr.")
@click.option("--allow-host", "names", metavar="NAME", multiple=True, help="Another name that the site is reached by.")
@click.option("--proxy", metavar="ADDRESS", help="A reverse proxy whose X-Forwarded-For and -Proto are believed.")
@click.option("--read-only", is_flag=True, help="Offer searching only, and refuse every change.")
@setting_options
def serve(host: str, port: int, prefix: str, names: tuple[str, ...], proxy: str | None, read_only: bool) -> None:
    """Serve the search site.

    Off loopback or behind --proxy, it needs accounts (`majr user add NAME`) or --read-only.
    """
    from majr_catalog.engine.embedded import connect
    from majr_catalog.index.store import find_index
    from majr_webui.server import Site

    show_site_log()
    # The site queues its jobs, and no request waits for one.
    site = Site(replace(settings(), wait=math.inf), host, port, prefix, names, read_only=read_only, proxy=proxy)
    find_index(connect(settings()), settings().index)  # An engine that is out of reach is told here, not in pages.
    click.echo(f"majr is at {site.url} (Ctrl-C stops it)", err=True)
    site.run()
