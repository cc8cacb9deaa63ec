"""Records where a script ended itself, since an early exit with status 0 looks like a pass."""

import _sitebuiltins
import atexit
import os
import sys

import fleet_results as results

# The project's frames at the latest exit, and the frame at the bottom of that stack.
last_exit = None


def install():
    pid, exit_at_once = os.getpid(), os._exit

    def record(stack):
        if stack and os.getpid() == pid and not results.run:
            results.emit(type="endedBy", step=os.environ.get("FLEET_STEP", ""), stack=stack)

    def record_and_exit(status):
        try:
            if not status:
                record(stack_of(sys._getframe(1))[0])
        finally:
            exit_at_once(status)

    def at_exit():
        if last_exit and not hasattr(sys, "last_value") and not has_returned(last_exit[1]):
            record(last_exit[0])

    os._exit = record_and_exit
    sys.exit = noting(sys.exit)
    _sitebuiltins.Quitter.__call__ = noting(_sitebuiltins.Quitter.__call__)
    atexit.register(at_exit)
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(trace_if_needed)


def noting(exit):
    def note_and_exit(*arguments, **named):
        try:
            exit(*arguments, **named)
        except SystemExit as raised:
            note(sys._getframe(1), raised)
            raise

    return note_and_exit


def note(frame, raised):
    global last_exit
    stack, bottom = stack_of(frame)
    # An exit in another thread ends only that thread.
    if bottom.f_globals.get("__name__") != "threading":
        # An exit with an error cannot be taken for a pass.
        last_exit = None if raised.code else (stack, bottom)


def stack_of(frame):
    frames = [frame]
    while frames[-1].f_back:
        frames.append(frames[-1].f_back)
    return results.stack_text((frame, frame.f_lineno) for frame in frames), frames[-1]


def has_returned(frame):
    """A script that caught its exit and ran on to its last line was not ended by it."""
    import opcode

    return opcode.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")


def trace_if_needed(event, arguments):
    """Only a tracer sees `raise SystemExit`. Tracing is slow, so it starts once project code with that name is run."""
    if event == "exec" and not sys.gettrace() and not results.run:
        code = arguments[0]
        if results.is_project_file(getattr(code, "co_filename", "<>")) and names_exit(code):
            sys.settrace(on_call)


def names_exit(code):
    inner = (constant for constant in code.co_consts if hasattr(constant, "co_names"))
    return "SystemExit" in code.co_names or any(map(names_exit, inner))


def on_call(frame, _event, _argument):
    if results.run:
        sys.settrace(None)
    elif "SystemExit" in frame.f_code.co_names:
        frame.f_trace_lines = False
        return on_event


def on_event(frame, event, argument):
    if event == "exception" and issubclass(argument[0], SystemExit) and not argument[2].tb_next:
        note(frame, argument[1])
    return on_event
