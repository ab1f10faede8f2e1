"""QGIS runs this as it starts."""

import importlib
import os

if "WGYM_PEEK" in os.environ:
    importlib.import_module("peek")  # As a module it stays alive, which this script does not.
