"""The `nsum` command. Each subcommand is a module with `add_arguments(parser)` and `run(arguments) -> int`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from nsum import __version__
from nsum.errors import NsumError

COMMANDS = {
    "summarize": "summarize files, folders, URLs or standard input",
    "train": "train a model on documents with reference summaries",
    "evaluate": "score methods, models or ready-made summaries against references",
    "export": "write a model as TorchScript, for the mobile interpreter, or as ONNX",
    "serve": "start the web page and the HTTP API",
    "convert": "write a corpus as JSON Lines",
    "sweep": "train and compare page lengths",
    "benchmark": "compare quality and speed with other libraries",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="nsum", description="A fast, trainable extractive summarizer.")
    parser.add_argument("--version", action="version", version=f"nsum {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        if name in argv[:1]:  # the other commands' modules would only slow the start
            module = import_module(f"nsum.cli.{name}")
            module.add_arguments(command)
    arguments = parser.parse_args(argv)
    try:
        status = module.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit
        return 141
    except KeyboardInterrupt:
        return 130
    except (NsumError, OSError) as error:
        from nsum.render.text import one_line

        print(f"nsum: {one_line(str(error))}", file=sys.stderr)
        return 1
    return status
