"""Python imports this at start-up from PYTHONPATH. It starts the probes, then the sitecustomize that it hides."""

import os
import sys

if sys.version_info >= (3, 6):
    import importlib.machinery
    import importlib.util

    if "FLEET_PROBE" in os.environ:
        import fleet_probe

        fleet_probe.install()
    else:
        import fleet_results

        fleet_results.install()
    if "FLEET_WATCH" in os.environ:
        import fleet_watch

        fleet_watch.install()

    elsewhere = [path for path in sys.path if os.path.abspath(path) != os.path.dirname(os.path.abspath(__file__))]
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", elsewhere)
    if hidden:
        hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
