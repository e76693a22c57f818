"""Prints how this Python was started, in fields that each end with a NUL."""

import os
import sys


def arguments() -> "list[str]":
    """All the words of the command, with the interpreter's own flags."""
    if sys.version_info >= (3, 10):
        return sys.orig_argv
    with open("/proc/self/cmdline", "rb") as file:
        return [os.fsdecode(word) for word in file.read().split(b"\0")[:-1]]


fields = [str(os.getpid()), str(len(arguments())), os.getcwd(), sys.executable]
fields += [name + "=" + value for name, value in os.environ.items()]
sys.stdout.buffer.write(b"".join(os.fsencode(field) + b"\0" for field in fields))
