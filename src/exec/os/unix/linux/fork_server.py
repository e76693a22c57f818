"""Starts Python once, and runs a script many times, each in a copy of this process.

Its arguments are the number of a socket, and the script. It sends its own id when it
is ready. Then, for each run:

1. It forks, and sends the id of the copy.
2. The copy receives its three streams and its arguments, each after a NUL.
3. It sends the copy's id, wait status, microseconds of CPU time and KiB of memory.

If a run could differ from a plain start, it ends before it is ready.
"""

import _socket
import _thread
import gc
import os
import resource  # noqa: F401 (`os.wait4` would import it later)
import sys

# True only for a type checker. Importing `typing` would make each fork slower.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# Importing these does nothing that a script could see. `random` seeds itself anew
# in each copy.
STATELESS = {
    *("argparse", "array", "bisect", "collections", "copy", "dataclasses"),
    *("datetime", "decimal", "fractions", "functools", "heapq", "itertools", "json"),
    *("math", "operator", "pathlib", "random", "re", "statistics", "string", "typing"),
}
LONGEST_REQUEST = 16 << 10


def read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def import_ahead(names: "set[str]") -> None:
    """Imports from the standard library, and ends if the user has such a module too."""
    whole_path, before = sys.path[:], set(sys.modules)
    library = os.path.dirname(os.__file__)
    start = whole_path.index(library)
    sys.path[:] = whole_path[start:]
    for name in names:
        __import__(name)
    sys.path[:] = whole_path
    folders = filter(os.path.isdir, whole_path[:start])
    own = {file.partition(".")[0] for folder in folders for file in os.listdir(folder)}
    if own & (sys.modules.keys() - before | {"_socket", "resource"}):
        sys.exit(1)


def become_main(path: str) -> None:
    """Replaces this module with one that is as Python makes it for a script."""
    main = type(sys)("__main__")
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    vars(main).update(__builtins__=sys.modules["builtins"], __file__=path)
    vars(main).update(__cached__=None, __loader__=loader("__main__", path))
    sys.modules["__main__"] = main


def serve(channel: _socket.socket) -> None:
    """Returns only in a copy."""
    channel.send(b"%d" % os.getpid())
    while True:
        copy = os.fork()
        if copy == 0:
            return
        os.setpgid(copy, copy)
        channel.send(b"%d" % copy)
        _, status, used = os.wait4(copy, 0)
        microseconds = (used.ru_utime + used.ru_stime) * 1e6
        channel.send(b"%d %d %d %d" % (copy, status, microseconds, used.ru_maxrss))


def take_request(channel: _socket.socket, folder: str) -> "list[str]":
    """Takes over the streams of a run, and gives its arguments."""
    request, attached, _, _ = channel.recvmsg(LONGEST_REQUEST, _socket.CMSG_SPACE(12))
    if not attached:
        os._exit(0)
    channel.close()
    for number, stream in enumerate(memoryview(attached[0][2]).cast("i")):
        os.dup2(stream, number)
        os.close(stream)
    # The folder may have been made anew since the last run.
    os.chdir(folder)
    return [os.fsdecode(word) for word in request.split(b"\0")[2:]]


def run(code: "CodeType") -> object:
    """Gives what `sys.exit` would be given."""
    try:
        exec(code, vars(sys.modules["__main__"]))  # noqa: S102
    except SystemExit as end:
        return end.code
    except Exception as error:  # noqa: BLE001
        frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    return 0


def has_finalizers() -> bool:
    kinds = set(map(type, gc.get_objects()))
    return any(hasattr(kind, "__del__") for kind in kinds)


def end_quickly(status: int, module_count: int) -> None:
    """Skips Python's slow clean-up, unless that could run any of the script's code."""
    if len(sys.modules) != module_count or _thread._count():
        return
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    if (sys.stdout, sys.stderr) != (sys.__stdout__, sys.__stderr__) or has_finalizers():
        return
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except (OSError, ValueError):
        return
    os._exit(status)


def main() -> None:
    if sys.version_info < (3, 9):
        sys.exit(1)
    channel, script = _socket.socket(fileno=int(sys.argv[1])), sys.argv[2]
    folder = os.getcwd()
    path = os.path.join(folder, script)
    if sys.path[0] == "":
        sys.path[0] = os.path.dirname(os.path.realpath(path))
    source = read(path)
    code = compile(source, path, "exec", dont_inherit=True)
    import_ahead(STATELESS.intersection(code.co_names))
    become_main(path)
    if "linecache" in sys.modules:
        # A traceback would show these lines for any code that came from a string.
        sys.modules["linecache"].clearcache()
    module_count = len(sys.modules)
    # The copies then share these objects, since no collection touches them.
    gc.freeze()

    serve(channel)
    # A copy is slow on each page that it writes first, so it rehearses while it waits.
    read(path)
    has_finalizers()
    os.fsdecode(b"-")
    sys.stdout.flush()
    sys.argv[:] = [script, *take_request(channel, folder)]
    if sys.version_info >= (3, 10):
        sys.orig_argv[-4:] = sys.argv
    if read(path) != source:
        code = compile(read(path), path, "exec", dont_inherit=True)
    status = run(code)
    if status is None or (isinstance(status, int) and 0 <= status < 256):
        end_quickly(status or 0, module_count)
    gc.unfreeze()
    raise SystemExit(status)


main()
