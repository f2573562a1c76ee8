"""`majr user` and `majr token`."""

import sys

import click

from majr.cli.opening import opened_state
from majr.cli.options import json_option, setting_options
from majr.cli.output import as_tsv, print_result

_LONGEST_INPUT = 1 << 13

_stdin_option = click.option(
    "--password-stdin", "from_stdin", is_flag=True, help="Read the password from standard input, and do not ask for it."
)


def _password(from_stdin: bool) -> str:
    if from_stdin:
        text = sys.stdin.buffer.read(_LONGEST_INPUT).decode("utf-8-sig", "surrogateescape")
        return text.removesuffix("\n").removesuffix("\r")
    if not sys.stdin.isatty():
        raise click.UsageError("There is no terminal to ask for the password on. Pipe it in, with --password-stdin.")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


@click.group()
def user() -> None:
    """Manage the site's accounts. Once there is one, everyone must sign in."""


@user.command()
@click.argument("name")
@_stdin_option
@setting_options
def add(name: str, from_stdin: bool) -> None:
    """Add an account. Its name is the reviewer's name on its labels."""
    from majr_catalog.state.accounts import add_account, free_name

    state = opened_state()
    account = add_account(state, free_name(state, name), _password(from_stdin))
    click.echo(f"Added {account.name}.", err=True)


@user.command("list")
@json_option
@setting_options
def list_users(as_json: bool) -> None:
    """List the accounts."""
    from majr_catalog.state.accounts import list_accounts

    accounts = list_accounts(opened_state())
    print_result(accounts, as_json, as_tsv(("name", "added"), ((one.name, one.created[:10]) for one in accounts)))


@user.command()
@click.argument("name")
@_stdin_option
@setting_options
def password(name: str, from_stdin: bool) -> None:
    """Give an account a new password, and sign it out everywhere."""
    from majr_catalog.state.accounts import find_account, set_password

    state = opened_state()
    name = find_account(state, name).name
    set_password(state, name, _password(from_stdin))
    click.echo(f"{name} has a new password, and is signed out. The account's API tokens still work.", err=True)


@user.command()
@click.argument("name")
@setting_options
def remove(name: str) -> None:
    """Remove an account, with its sessions, tokens and search history. Its labels stay."""
    from majr_catalog.state.accounts import has_accounts, remove_account

    state = opened_state()
    remove_account(state, name)
    click.echo(f"Removed {name}. Every label stays.", err=True)
    if not has_accounts(state):
        click.echo("That was the last account. A site that is running lets nobody in until you add one.", err=True)


@click.group()
def token() -> None:
    """Manage the API tokens, with which programs act as an account."""


@token.command()
@click.argument("owner", metavar="USER")
@click.argument("name")
@setting_options
def create(owner: str, name: str) -> None:
    """Print a new token. NAME says what it is for."""
    from majr_catalog.state.credentials import create_token

    click.echo(create_token(opened_state(), owner, name))
    click.echo("It is shown only now. Send it in the header `Authorization: Bearer TOKEN`.", err=True)


@token.command("list")
@click.argument("owner", metavar="[USER]", required=False)
@json_option
@setting_options
def list_(owner: str | None, as_json: bool) -> None:
    """List the names of one account's tokens, or of everyone's."""
    from majr_catalog.state.credentials import list_tokens

    tokens = list_tokens(opened_state(), owner)
    rows = ((one.user, one.name, one.created[:10]) for one in tokens)
    print_result(tokens, as_json, as_tsv(("user", "name", "created"), rows))


@token.command()
@click.argument("owner", metavar="USER")
@click.argument("name")
@setting_options
def revoke(owner: str, name: str) -> None:
    """End a token at once."""
    from majr_catalog.state.credentials import revoke_token

    revoke_token(opened_state(), owner, name)
    click.echo(f"Revoked {name!r}.", err=True)
