"""Records each unittest result and narrows the run, whichever runner class drives it."""

import os
import sys
import types
import unittest

import fleet_results as results
from fleet_results import record

# unittest and pytest leave the frames of a module with this mark out of their traces.
__unittest = True


def install():
    call_suite = unittest.BaseTestSuite.__call__
    load = unittest.TestLoader.loadTestsFromName

    def call_watched(suite, result, *rest, **named):
        if not results.is_outermost():
            return call_suite(suite, result, *rest, **named)
        end = results.begin("unittest")
        try:
            if results.is_narrowed():
                narrow(suite)
                # From Python 3.12, a run of no tests fails.
                sys.modules["unittest.main"]._NO_TESTS_EXITCODE = 0
            suite.failfast = result.failfast = False
            Recorder(suite).listen_to(result)
            return call_suite(suite, result, *rest, **named)
        finally:
            end()

    def load_or_report(loader, name, module=None):
        # The loader goes on after an ImportError alone, and lets any other error end the run.
        try:
            return load(loader, name, module)
        except Exception:
            if module or not results.is_outermost():
                raise
            return unittest.loader._make_failed_import_test(name, loader.suiteClass)[0]

    unittest.BaseTestSuite.__call__ = call_watched
    unittest.TestLoader.loadTestsFromName = load_or_report
    watch_returns()


def watch_returns():
    """To call a coroutine or generator function runs none of its body, and unittest takes that for a pass."""

    def skip_if_unstarted(returned):
        if isinstance(returned, (types.CoroutineType, types.GeneratorType, types.AsyncGeneratorType)):
            raise unittest.SkipTest("Nothing runs the %s that this test returns." % type(returned).__name__)
        return returned

    def watch_async(module):
        call_async = module.IsolatedAsyncioTestCase._callMaybeAsync

        def call_watched(*arguments, **named):
            returned, (case, function) = call_async(*arguments, **named), arguments[:2]
            return skip_if_unstarted(returned) if function == getattr(case, case._testMethodName) else returned

        module.IsolatedAsyncioTestCase._callMaybeAsync = call_watched

    call = getattr(unittest.TestCase, "_callTestMethod", None)
    unittest.TestCase._callTestMethod = lambda case, method: call(case, lambda: skip_if_unstarted(method()))
    if "unittest.async_case" in sys.modules:
        watch_async(sys.modules["unittest.async_case"])
    else:
        sys.meta_path.insert(0, results.AfterImport("unittest.async_case", watch_async))


def narrow(suite):
    # Django keeps the parts of a parallel run under a name of its own.
    tests = getattr(suite, "subsuites", None) or getattr(suite, "_tests", [])
    for test in list(tests):
        if isinstance(test, unittest.BaseTestSuite):
            narrow(test)
        elif hasattr(test, "_exception") and stands_for_module(test) and not is_wanted(test):
            record("file", identify(test)[0], None, "skipped")
    tests[:] = [test for test in tests if isinstance(test, unittest.BaseTestSuite) or is_wanted(test)]


def is_wanted(test):
    file, name = identify(test)
    return results.wants_file(file) if stands_for_module(test) else results.wants(file, name)


def cases_of(suite):
    for test in suite:
        yield from cases_of(test) if isinstance(test, unittest.BaseTestSuite) else [test]


def stands_for_module(test):
    """The loader makes up a test for a module that fails or skips as it is imported."""
    return type(test).__module__ == "unittest.loader"


def identify(test):
    """A test's file and name."""
    if stands_for_module(test):
        file = find_module(test._testMethodName)
        return file, results.WHOLE_FILE if file else test._testMethodName
    if hasattr(test, "_dt_test"):
        return test._dt_test.filename, test.id()
    module, owner = type(test).__module__, type(test).__qualname__
    prefix = "%s.%s." % (module, owner)
    name = "%s > %s" % (owner, test.id()[len(prefix) :]) if test.id().startswith(prefix) else test.id()
    return getattr(sys.modules.get(module), "__file__", None), results.stable(name)


def find_module(name):
    # A module that was named on the command line is known by its last part alone.
    names = [name] + [word for word in sys.argv[1:] if name in word.replace("/", ".").split(".")]
    stems = [(name[:-3] if name.endswith(".py") else name).replace(".", os.sep) for name in names]
    ends = (".py", os.sep + "__init__.py")
    paths = (os.path.join(folder, stem + end) for stem in stems for folder in sys.path for end in ends)
    return next(filter(os.path.isfile, paths), None)


class Recorder:
    def __init__(self, suite):
        # Only plain values are kept: a suite lets go of each test once it has run.
        self.planned = [(type(test).__module__, type(test).__qualname__, identify(test)) for test in cases_of(suite)]
        self.outcomes = {}
        self.fixture_errors = {}

    def listen_to(self, result):
        def listen(method, listener):
            original = getattr(result, method, None)

            def both(*arguments, **named):
                listener(*arguments, **named)
                return original(*arguments, **named)

            if original:
                setattr(result, method, both)

        listen("startTest", self.start)
        listen("stopTest", self.stop)
        listen("addSuccess", lambda test: self.end(test, "passed"))
        listen("addSkip", lambda test, reason: self.end(test, "skipped"))
        listen("addExpectedFailure", lambda test, err: self.end(test, "skipped"))
        listen("addUnexpectedSuccess", lambda test: self.end(test, "failed", "Unexpected success"))
        listen("addFailure", self.fail)
        listen("addError", self.fail)
        listen("addSubTest", lambda test, subtest, err: self.fail(subtest, err) if err else self.end(subtest, "passed"))

    def start(self, test):
        if not stands_for_module(test):
            self.outcomes[test.id()] = None
            record("test", *identify(test), "unfinished")

    def stop(self, test):
        outcome = self.outcomes.pop(test.id(), None)
        if outcome:
            record("test", *identify(test), *outcome)

    def fail(self, test, err):
        self.end(test, "failed", results.describe(err[1], err[2]))

    def end(self, test, status, message=None):
        if hasattr(test, "test_case"):
            file, name = identify(test.test_case)
            label = test._message if isinstance(test._message, (str, int)) else None
            record("test", file, results.subtest_name(name, label, test.params), status, message)
            if status != "passed":
                self.end(test.test_case, status, message)
        elif not isinstance(test, unittest.TestCase):
            self.end_fixture(test.id(), status, message)
        elif stands_for_module(test):
            file, name = identify(test)
            if status == "failed":
                record("file", file, None if file else name, status, message)
            else:
                record("test", file, name, status)
        elif test.id() not in self.outcomes:
            record("test", *identify(test), status, message)
        elif (self.outcomes[test.id()] or [None])[0] != "failed":
            self.outcomes[test.id()] = (status, message, 1)
        elif status == "failed":
            _, first, errors = self.outcomes[test.id()]
            self.outcomes[test.id()] = (status, first, errors + 1)

    def end_fixture(self, title, status, message):
        """The title is as in `setUpClass (module.Class)`."""
        method, _, scope = title.rstrip(")").partition(" (")
        tests = [test for module, owner, test in self.planned if scope in (module, module + "." + owner)]
        if status == "failed":
            # Each cleanup of the class or module fails under the same title.
            errors = self.fixture_errors.setdefault(title, [])
            errors.append(message)
            record("file", tests[0][0] if tests else None, title, status, "\n".join(errors), len(errors))
        elif method.startswith("setUp"):
            for file, name in tests:
                record("test", file, name, status)
