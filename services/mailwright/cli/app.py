"""The table of commands. Each imports what is heavy only when it runs, so that `--help` is quick."""

import typer

from mailwright.cli.inspect import inspect

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(inspect)


@app.callback()
def mailwright() -> None:
    """Drafts replies to your mail, and sends one when you tap."""
