"""What the pytest and unittest reporters share. src/runners/adapters/reporter.ts describes the plan and the events."""

import importlib.util
import json
import os
import re
import sys

# Tests replace these with mocks.
from json import dumps
from os import O_APPEND, O_CREAT, O_WRONLY, close, fstat, open as open_file, write
from os.path import abspath

# The name of the one result of a file that skips itself as it is imported.
WHOLE_FILE = "(all tests)"
MAX_FRAMES = 10

plan = {"roots": []}
run = None


def install():
    # A worker of pytest-xdist gets its plan from its parent.
    sys.meta_path.insert(0, AfterImport("_pytest.config", add_pytest_plugin))
    if not is_outermost() or not os.path.exists(os.environ["FLEET_RESULTS"]):
        return
    with open(os.environ["FLEET_RESULTS"], encoding="utf-8") as file:
        plan.update(json.load(file))
    sys.meta_path.insert(0, AfterImport("unittest", lambda _: importlib.import_module("fleet_unittest").install()))
    importlib.import_module("fleet_exit").install()


def add_pytest_plugin(config):
    # PYTEST_PLUGINS would break any pytest that is started with another PYTHONPATH.
    if hasattr(config, "default_plugins"):
        config.default_plugins += ("fleet_pytest",)


class AfterImport:
    """Acts on a module once the program has imported it, so that other programs start as they always did."""

    def __init__(self, name, action):
        self.name, self.action = name, action

    def find_spec(self, name, path=None, target=None):
        if name != self.name:
            return None
        self.name = None
        spec = importlib.util.find_spec(name)
        self.name = name
        if spec and hasattr(spec.loader, "path"):
            load = spec.loader.exec_module

            def load_and_act(module):
                load(module)
                self.action(module)

            spec.loader.exec_module = load_and_act
        return spec


def is_outermost():
    return bool(os.environ.get("FLEET_RESULTS"))


def begin(runner):
    """Gives the function that ends the run."""
    global run
    run = "python-%s" % os.urandom(6).hex()
    path = os.environ.pop("FLEET_RESULTS")
    emit(type="begin", run=run, step=os.environ.get("FLEET_STEP", ""), runner=runner)

    def end():
        os.environ["FLEET_RESULTS"] = path
        emit(type="end", run=run)

    return end


def append(line):
    """Gives the time by the disk's clock, which no test can set."""
    descriptor = open_file(plan["records"] + os.sep + "python.jsonl", O_WRONLY | O_APPEND | O_CREAT, 0o600)
    write(descriptor, (line + "\n").encode())
    written = fstat(descriptor).st_mtime
    close(descriptor)
    return written * 1000


def emit(**event):
    append(dumps({key: value for key, value in event.items() if value is not None}))


def record(kind, file, name, status, message=None, errors=None):
    file = file and abspath(file)
    result = dict(kind=kind, file=file, name=name or "", status=status, message=message, errors=errors)
    emit(type="result", run=run, at=append(""), **result)


def is_narrowed():
    return "only" in plan


def asked_of(file):
    return [asked for asked in plan["only"] if "file" not in asked or file and asked["file"] == abspath(file)]


def wants_file(file):
    return not is_narrowed() or bool(asked_of(file))


def wants(file, name):
    """A test runs for the sake of its class, and of any one of its subtests. Of its sets of parameters, those named run."""

    def is_meant(asked):
        if "[" in asked and "[" in name:
            return stable(asked).startswith(stable(name))
        inner, outer = sorted((text.partition("[")[0] + " > " for text in (asked, name)), key=len, reverse=True)
        return not asked or asked == WHOLE_FILE or inner.startswith(outer)

    return not is_narrowed() or any(is_meant(asked.get("name", "")) for asked in asked_of(file))


def stable(name):
    return re.sub(r" at 0x[0-9a-fA-F]+| id='\d+'", "", name)


def subtest_name(parent, label, parameters):
    parts = ["[%s]" % label] if label is not None else []
    parts += ["(%s)" % ", ".join("%s=%r" % pair for pair in sorted(parameters.items()))] if parameters else []
    return stable("%s > %s" % (parent, " ".join(parts) or "(subtest)"))


def is_project_file(path):
    if path.startswith("<") or re.search(r"(site|dist)-packages", path):
        return False
    return abspath(path).startswith(tuple(root + os.sep for root in plan["roots"]))


def stack_text(frames):
    """The project's frames among (frame, line) pairs, in the one form that Fleet reads from every probe."""
    codes = [(frame.f_code, line) for frame, line in frames if is_project_file(frame.f_code.co_filename)]
    places = [(code.co_name, abspath(code.co_filename), line) for code, line in codes[:MAX_FRAMES]]
    return "".join("\n    at %s (%s:%s:1)" % place for place in places)


def describe(error, trace=None):
    import traceback

    frames = list(traceback.walk_tb(trace or error.__traceback__))
    return "".join(traceback.format_exception_only(type(error), error)).rstrip() + stack_text(reversed(frames))
