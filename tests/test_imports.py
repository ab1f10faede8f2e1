"""How the package's modules depend on each other. import-linter checks the order of the layers."""

import graphlib

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """An import inside a function counts, and so does one that is only for types."""
    graph = grimp.build_graph("wgym_desktop", cache_dir=None)
    # The SDK passes on two stages that are built on it, since stored tasks import them from apps_setup.
    graph.remove_import(importer="wgym_desktop.sdk", imported="wgym_desktop.apps_setup.reporting")
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}

    ordered = list(graphlib.TopologicalSorter(imports).static_order())  # Its error names a circle.

    assert ordered.index("wgym_desktop.model.errors") < ordered.index("wgym_desktop.cli")
