"""`python -m rules`: answer questions about bout records, with neither Django nor a database."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rules.errors import RuleError
from rules.record import Replay, replay


def _odds(bout: Replay) -> dict[str, Any]:
    # Imported late, so that `replay` needs no installed package.
    from rules.odds import odds

    return {side.value: chance for side, chance in odds(bout.ruleset, bout.state).items()}


COMMANDS: dict[str, tuple[str, Callable[[Replay], dict[str, Any]]]] = {
    "replay": ("print what happened in each ride, and the outcome", Replay.to_data),
    "odds": ("print each side's chance of winning from where the record stops", _odds),
}


def records_in(text: bytes) -> list[bytes]:
    """One pretty-printed record, or else one record a line."""
    lines = [line for line in text.splitlines() if line.strip()]
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        # A damaged pretty-printed record earns one error, not one for each of its lines.
        return [text] if lines and lines[0].strip() == b"{" and not any(map(_is_whole, lines)) else lines
    return [text]


def _is_whole(line: bytes) -> bool:
    return line.startswith(b"{") and line.rstrip().endswith(b"}")


def answer(record: bytes, question: Callable[[Replay], dict[str, Any]]) -> dict[str, Any]:
    try:
        data = json.loads(record)
    except (ValueError, RecursionError) as error:
        return {"error": f"not JSON: {error}"}
    try:
        return question(replay(data))
    except RuleError as error:
        return {"error": str(error)}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m rules", description="Read bout records, one a line.")
    commands = parser.add_subparsers(required=True, metavar="command")
    for name, (summary, question) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument("file", nargs="?", default="-", help="the records; standard input if left out")
        command.set_defaults(question=question)
    arguments = parser.parse_args()
    try:
        text = sys.stdin.buffer.read() if arguments.file == "-" else Path(arguments.file).read_bytes()
    except OSError as error:
        parser.error(f"cannot read {arguments.file}: {error.strerror}")
    failed = False
    for record in records_in(text):
        line = answer(record, arguments.question)
        failed |= "error" in line
        print(json.dumps(line))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
