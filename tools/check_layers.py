#!/usr/bin/env python3
"""Fails unless the includes of native/ point one way, between layers and between modules."""

import graphlib
import pathlib
import re
import sys

# What each layer may include, beyond itself.
FOUNDATION = ["base", "os", "formula", "command"]
MAY_INCLUDE = {
    **{layer: FOUNDATION[:index] for index, layer in enumerate(FOUNDATION)},
    "cpu": FOUNDATION,
    "cuda": FOUNDATION,
    "runtime": FOUNDATION,
    "ops": [*FOUNDATION, "runtime"],
    "open": [*FOUNDATION, "cpu", "cuda", "runtime"],
    "jni": [*FOUNDATION, "cpu", "cuda", "runtime", "ops", "open"],
}
STANDARD_C = "float inttypes limits math stdarg stdatomic stdbool stddef stdint stdio stdlib string tgmath"
SYSTEM_HEADERS = {*STANDARD_C.split(), "emmintrin", "immintrin"}
OWN_SYSTEM_HEADERS = {"cuda": {"cuda", "cuda_pipeline_primitives"}, "jni": {"jni"}}


def module_of(path: str) -> str:
    return path.rsplit(".", 1)[0]


def layer_of(module: str) -> str:
    return module.split("/")[0]


def is_allowed(layer: str, bracket: str, included: str) -> bool:
    if bracket == "<":
        return layer == "os" or included in SYSTEM_HEADERS | OWN_SYSTEM_HEADERS.get(layer, set())
    generated = layer_of(included) not in MAY_INCLUDE
    return generated or layer_of(included) in [layer, *MAY_INCLUDE[layer]]


def main() -> None:
    root = pathlib.Path(__file__).resolve().parent.parent / "native"
    faults = []
    modules: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for file in sorted(file for file in root.rglob("*") if file.suffix in {".c", ".h", ".cu", ".cuh"}):
        module = module_of(file.relative_to(root).as_posix())
        for bracket, header in re.findall(r'^#include ([<"])([^>"]+)', file.read_text(), re.MULTILINE):
            if not is_allowed(layer_of(module), bracket, module_of(header)):
                faults.append(f"{file}: {layer_of(module)} may not include {header}")
            if module_of(header) != module:
                modules.add(module, module_of(header))
    try:
        modules.prepare()
    except graphlib.CycleError as circle:
        faults.append("these modules include each other: " + ", ".join(circle.args[1]))
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
