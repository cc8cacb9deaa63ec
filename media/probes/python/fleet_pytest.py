"""A pytest plugin that records each test's result and narrows the run. PYTEST_DONT_REWRITE"""

import os

import pytest

import fleet_results as results


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests():
    raised = (yield).excinfo
    if raised and hasattr(raised[1], "path") and results.is_outermost():
        error = raised[1].__cause__ or raised[1].__context__ or raised[1]
        end = results.begin("pytest")
        results.record("file", str(raised[1].path), None, "failed", results.describe(error))
        end()


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if hasattr(config, "workerinput"):
        if "fleet" in config.workerinput:
            results.plan.update(config.workerinput["fleet"])
            config.pluginmanager.register(Executor(config.option))
    elif results.is_outermost():
        config.add_cleanup(results.begin("pytest"))
        config.pluginmanager.register(Executor(config.option))
        config.pluginmanager.register(Recorder(config))


def name_of(nodeid):
    path, bracket, arguments = nodeid.partition("::")[2].partition("[")
    return results.stable(path.replace("::", " > ") + bracket + arguments)


def file_of(node):
    return str(getattr(node, "path", None) or node.fspath)


def is_file(node):
    return isinstance(node, pytest.File) and not isinstance(node, pytest.Package)


class Executor:
    """Acts where the tests are collected and run, which under xdist is in each worker."""

    def __init__(self, options):
        # Neither a failure nor the memory of one decides which tests run.
        options.maxfail = 0
        options.lf = options.stepwise = False
        options.continue_on_collection_errors = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector):
        # A file that is not asked for is not imported, so it cannot fail the run.
        if is_file(collector) and not results.wants_file(file_of(collector)):
            collector.collect = list

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if results.wants(file_of(item), name_of(item.nodeid))]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call):
        report = (yield).get_result()
        if call.excinfo:
            report.fleet_message = results.describe(call.excinfo.value)

    def pytest_exception_interact(self, call, report):
        if report.when == "collect":
            error = call.excinfo.value
            report.fleet_message = results.describe(error.__cause__ or error)


class Recorder:
    def __init__(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.files = {}
        self.outcomes = {}
        self.errors = {}

    def record(self, kind, nodeid, name, status, message=None, errors=None):
        path = nodeid.partition("::")[0]
        file = self.files.get(path) or os.path.join(self.root, path)
        results.record(kind, file, name, status, message, errors)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node):
        node.workerinput["fleet"] = results.plan

    def pytest_collectstart(self, collector):
        # An id is not a path from the root when the configuration file lies beside the tests.
        self.files[collector.nodeid.partition("::")[0]] = file_of(collector)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector):
        """Importing a file may hang, or end the process."""
        if is_file(collector):
            self.record("file", collector.nodeid, None, "unfinished")
        if not (yield).excinfo and is_file(collector):
            results.emit(type="withdraw", run=results.run, file=file_of(collector), id="")

    def pytest_collectreport(self, report):
        if report.failed:
            self.record("file", report.nodeid, None, "failed", message_of(report))
        elif report.skipped:
            self.record("test", report.nodeid, results.WHOLE_FILE, "skipped")

    def pytest_runtest_logstart(self, nodeid):
        self.record("test", nodeid, name_of(nodeid), "unfinished")

    def pytest_runtest_logreport(self, report):
        nodeid, name = report.nodeid, name_of(report.nodeid)
        # xdist reports a worker's death in the name of its test, with no phase.
        if report.when not in ("setup", "call", "teardown"):
            return
        status = "failed" if report.outcome == "rerun" else report.outcome
        message = message_of(report) if status == "failed" else None
        if hasattr(report, "context"):
            subtest = results.subtest_name(name, report.context.msg, report.context.kwargs)
            self.record("test", nodeid, subtest, status, message)
            if status != "failed":
                return
        known = self.outcomes.get(nodeid, (None,))[0]
        if known != "failed" and (status != "passed" or report.when == "call" and not known):
            self.outcomes[nodeid] = (status, message)
            if status == "failed":
                self.record("test", nodeid, name, status, message)
        # A try that is repeated adds no error, nor does a test that pytest fails for its subtests.
        if report.failed and (hasattr(report, "fleet_message") or known != "failed"):
            errors = self.errors.setdefault(nodeid, [])
            errors.append(message)
            if len(errors) > 1:
                self.record("test", nodeid, name, status, "\n".join(errors), len(errors))
        if report.when == "teardown" and known != "failed" and status != "failed":
            # With no outcome, only the fixtures ran, as under --setup-only.
            self.record("test", nodeid, name, *self.outcomes.pop(nodeid, ("skipped",)))

    def pytest_sessionstart(self, session):
        coverage = session.config.pluginmanager.getplugin("_cov")
        if coverage and results.is_narrowed():
            # A few tests cannot cover what the whole suite must.
            coverage.options.cov_fail_under = 0

    def pytest_sessionfinish(self, session):
        if results.is_narrowed() and session.exitstatus == 5:  # No tests were collected.
            session.exitstatus = 0


def message_of(report):
    return getattr(report, "fleet_message", None) or report.longreprtext
