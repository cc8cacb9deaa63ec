"""Samples a running program as $FLEET_WATCH asks, in the form that src/evidence/running/watch.ts reads.

PYTEST_DONT_REWRITE
"""

import _thread
import atexit
import collections
import itertools
import json
import os
import reprlib
import signal
import sys
import time
import traceback
import tracemalloc

PLAN = json.loads(os.environ["FLEET_WATCH"])
ROOTS = tuple(root + os.sep for root in PLAN["roots"])
MAX_FRAMES = 40
FRAMES_WITH_VALUES = 5
MAX_THROWS = 200
SAVE_SECONDS = 0.1

# A test may replace these.
now, sleep = time.monotonic, time.sleep


def is_project_file(path):
    return not path.startswith("<") and "-packages" not in path and os.path.abspath(path).startswith(ROOTS)


def save(samples):
    file = os.path.join(PLAN["records"], "watch-%d" % os.getpid())
    with open(file, "w") as records:
        records.write("\n".join(map(json.dumps, samples)))
    os.replace(file, file + ".jsonl")


class Brief(reprlib.Repr):
    def repr_instance(self, value, level):
        if type(value).__repr__ is not object.__repr__ or not hasattr(value, "__dict__"):
            return super().repr_instance(value, level)
        return type(value).__name__ + self.repr_dict(vars(value), level)


brief = Brief()
brief.maxlevel, brief.maxlist, brief.maxtuple, brief.maxstring, brief.maxother = 2, 4, 4, 400, 400


def values_in(frame):
    variables = list(frame.f_locals.items())
    own = getattr(frame.f_locals.get("self"), "__dict__", {})
    variables += [("self.%s" % name, value) for name, value in own.items()]
    is_data = lambda name, value: name != "self" and not callable(value) and not isinstance(value, type(sys))
    return {name: brief.repr(value) for name, value in variables[:120] if is_data(name, value)}


def frames_of(pairs, with_values=FRAMES_WITH_VALUES):
    """The project's own among (frame, line) pairs, which come innermost first."""
    own = (pair for pair in pairs if is_project_file(pair[0].f_code.co_filename))
    frames = []
    for depth, (frame, line) in enumerate(itertools.islice(own, MAX_FRAMES)):
        frames.append({"file": os.path.abspath(frame.f_code.co_filename), "line": line or frame.f_code.co_firstlineno})
        if depth < with_values:
            frames[-1]["values"] = values_in(frame)
    return frames


def every(seconds, tick):
    """A thread sees a program that waits. A signal sees one that holds the interpreter, as a regular expression does."""
    is_ticking = _thread.allocate_lock()

    def tick_once(*_, waits=False):
        if is_ticking.acquire(waits):
            try:
                tick()
            except Exception:
                pass  # The program may change what is being looked at, or be out of stack.
            finally:
                is_ticking.release()

    def keep_ticking():
        while True:
            sleep(seconds)
            tick_once()

    _thread.start_new_thread(keep_ticking, ())
    atexit.register(tick_once, waits=True)
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, tick_once)
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
        # The timer would outlive its handler, and end the process.
        disarm = lambda: signal.setitimer(signal.ITIMER_PROF, 0)
        atexit.register(disarm)
        if hasattr(sys, "addaudithook"):
            sys.addaudithook(lambda event, _: event == "os.exec" and disarm())


def walk(frame):
    while frame:
        yield frame, frame.f_lineno
        frame = frame.f_back


def is_importing(frame):
    """A large library takes seconds to load, in silence."""
    files = (each.f_code.co_filename for each, _ in walk(frame))
    return any("importlib" in file for file in itertools.takewhile(lambda file: not is_project_file(file), files))


def awaited_by(coroutine):
    """The frames of a suspended coroutine and of those that it awaits, innermost first."""
    frame = getattr(coroutine, "cr_frame", None)
    return awaited_by(coroutine.cr_await) + [(frame, frame.f_lineno)] if frame else []


def watch_hang():
    samples = []

    def look():
        if not os.path.exists(os.path.join(PLAN["records"], "look")):
            return
        stacks = {thread: walk(frame) for thread, frame in sys._current_frames().items() if not is_importing(frame)}
        tasks = sys.modules.get("asyncio.tasks")
        for task in list(getattr(tasks, "_scheduled_tasks", None) or getattr(tasks, "_all_tasks", ())):
            stacks[id(task)] = awaited_by(task.get_coro())
        for thread, stack in stacks.items():
            samples.append({"thread": "%d-%d" % (os.getpid(), thread), "frames": frames_of(stack)})
        save(samples)

    every(SAVE_SECONDS, look)


def watch_time():
    weights = collections.Counter()
    last = saved = now()

    def save_weights():
        save({"weight": weight, "frames": json.loads(frames)} for frames, weight in list(weights.items()))

    def sample():
        nonlocal last, saved
        elapsed, last = now() - last, now()
        for frame in sys._current_frames().values():
            # A function's first line stands for all of it, which keeps the stacks few.
            weights[json.dumps(frames_of(((each, 0) for each, _ in walk(frame)), 0))] += elapsed
        if last - saved > SAVE_SECONDS:
            save_weights()
            saved = now()

    atexit.register(save_weights)
    every(0.005, sample)


def watch_memory():
    most = 0

    def look():
        nonlocal most
        if tracemalloc.get_traced_memory()[0] <= most * 1.5:
            return
        most = tracemalloc.get_traced_memory()[0]
        own = lambda stack: [each for each in reversed(stack) if is_project_file(each.filename)]
        place = lambda each: {"file": os.path.abspath(each.filename), "line": each.lineno}
        held = tracemalloc.take_snapshot().statistics("traceback")[:500]
        save({"weight": each.size, "frames": list(map(place, own(each.traceback)))} for each in held)

    def start_with_project(event, arguments):
        if event == "exec" and not tracemalloc.is_tracing() and is_project_file(getattr(arguments[0], "co_filename", "<")):
            tracemalloc.start(8)

    # Tracing makes a test runner's own start take many seconds.
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(start_with_project)
    else:
        tracemalloc.start(8)
    every(SAVE_SECONDS, look)


def watch_peak():
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    every(SAVE_SECONDS, lambda: save([{"weight": peak(), "frames": []}]))


thrown = []


def record_error(error):
    """A traceback keeps its frames, and they keep their variables. The first cause is recorded too."""
    while error and len(thrown) < MAX_THROWS:
        try:
            frames = frames_of(reversed(list(traceback.walk_tb(error.__traceback__))))
            thrown.append({"note": "%s: %s" % (type(error).__name__, str(error).partition("\n")[0]), "frames": frames})
            save(thrown)
        except Exception:
            return  # An object's own repr or str may fail.
        error = error.__cause__ or error.__context__


def watch_crash():
    """Whoever reports an error goes through one of these: the interpreter, unittest, logging, a web framework."""
    describe, hook = traceback.TracebackException.__init__, sys.excepthook

    def record_and_describe(self, kind, error, *arguments, **options):
        record_error(error)
        describe(self, kind, error, *arguments, **options)

    def record_and_print(kind, error, trace):
        record_error(error)
        hook(kind, error, trace)

    traceback.TracebackException.__init__, sys.excepthook = record_and_describe, record_and_print


def pytest_runtest_makereport(call):
    if call.excinfo and PLAN["wants"] == "crash":
        record_error(call.excinfo.value)


def install():
    watch = globals().get("watch_" + PLAN["wants"], lambda: None)
    watch()
    # A forked process, such as a pool's worker, keeps no thread and no timer.
    if watch is not watch_crash and hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=watch)
