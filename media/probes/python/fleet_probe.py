"""Narrows a check's second run to a few tests and records what each of them executes.

src/evidence/failure/coverage.ts writes the plan and reads the records. PYTEST_DONT_REWRITE
"""

import atexit
import functools
import inspect
import json
import os
import signal
import socket
import sys
import threading
import unittest

PLAN = json.loads(os.environ["FLEET_PROBE"])
ROOTS = tuple(root + os.sep for root in PLAN["roots"])
SCRATCH = PLAN.get("scratch")

# A process that a test starts belongs to that test.
current_test = os.environ.get("FLEET_PROBE_TEST")
lines_run = {}
imports_under_way = 0


def install():
    atexit.register(switch_to, None)
    watch_unittest()
    if "FLEET_SERVER" in os.environ:
        watch_server()
    start_tracing()


def watch_server():
    """A request begins with its connection, and the server is stopped by a signal."""
    accept = socket.socket.accept

    def accept_and_switch(server):
        connection = accept(server)
        switch_to(None)
        return connection

    socket.socket.accept = accept_and_switch
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())


def start_tracing():
    tracer = on_call if SCRATCH is None else on_experiment_call
    sys.settrace(tracer)
    threading.settrace(tracer)


@functools.lru_cache(maxsize=None)
def is_project_file(path):
    return os.path.abspath(path).startswith(ROOTS) and "-packages" not in path and not path.startswith("<")


def on_call(frame, _event, _argument):
    code = frame.f_code
    is_function = code.co_flags & inspect.CO_OPTIMIZED
    if not is_function or not is_project_file(code.co_filename):
        return None
    lines = lines_run.setdefault((code.co_filename, code.co_firstlineno), {code.co_firstlineno})

    def on_line(frame, _event, _argument):
        lines.add(frame.f_lineno or code.co_firstlineno)
        return on_line

    return on_line


def on_experiment_call(frame, event, argument):
    """Leaves out what importing a module runs."""
    global imports_under_way
    if imports_under_way:
        return None
    code = frame.f_code
    try:
        if code.co_name == "<module>" and is_import(frame):
            imports_under_way += 1
            frame.f_trace_lines = False
            return on_import_event
        return on_call(frame, event, argument)
    except RecursionError:
        # The probe runs out of stack first. It stops, so that the program's own overflow is the one reported.
        sys.settrace(None)
    return None


def is_import(frame):
    is_loaded = frame.f_back and frame.f_back.f_code.co_name == "_call_with_frames_removed"
    return is_loaded and os.path.abspath(frame.f_code.co_filename) not in SCRATCH


def on_import_event(_frame, event, _argument):
    global imports_under_way
    if event == "return":
        imports_under_way -= 1
    return on_import_event


def switch_to(test):
    """Writes down what has run since the last call."""
    global current_test, lines_run
    finished, lines_run = lines_run, {}
    functions = [
        {"file": os.path.abspath(file), "startLine": start, "endLine": max(lines), "steps": [[n, 0] for n in list(lines)]}
        for (file, start), lines in list(finished.items())
    ]
    record = {"test": current_test, "functions": functions} if current_test else {"functions": functions}
    with open(os.path.join(PLAN["records"], "python-%d.jsonl" % os.getpid()), "a") as records:
        records.write(json.dumps(record) + "\n")
    current_test = test
    os.environ["FLEET_PROBE_TEST"] = test or ""
    # A coverage tool may have put its own tracer in place.
    start_tracing()


def is_wanted(file, title):
    in_file = "file" not in PLAN or os.path.abspath(file) == PLAN["file"]
    return in_file and (not PLAN["titles"] or title in PLAN["titles"])


def watch_unittest():
    run = unittest.TestCase.run

    def run_if_wanted(case, result=None):
        # Under pytest, its hooks have already chosen and announced this test.
        if current_test:
            return run(case, result)
        title = case.id().rpartition(".")[2]
        if not is_wanted(getattr(sys.modules[type(case).__module__], "__file__", ""), title):
            return result
        switch_to(title)
        try:
            return run(case, result)
        finally:
            switch_to(None)

    unittest.TestCase.run = run_if_wanted


def pytest_collection_modifyitems(items):
    # The other cases of a parametrised test are its closest neighbours, so they stay.
    items[:] = [item for item in items if is_wanted(path_of(item), item.name.partition("[")[0])]


def path_of(item):
    return str(getattr(item, "path", None) or item.fspath)


def pytest_runtest_logstart(nodeid):
    switch_to(nodeid)


def pytest_runtest_logfinish():
    switch_to(None)
