"""Prints the licences of the crates that a release is built from, with those of the code and fonts that they carry."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
NOT_SHIPPED = {"tests", "examples", "benches"}
HEAD = """Third-party notices for Sward

Sward encodes H.264 with OpenH264, built from source. Cisco pays the H.264 patent royalties only for the binaries that
it distributes itself, so its cover does not extend to this program.

Sward is built from the crates below. The source of each is at https://crates.io/crates/NAME/VERSION.
"""


def crates() -> list[dict[str, Any]]:
    """For every system, less those that only tests and build scripts use."""
    command = ["cargo", "metadata", "--locked", "--all-features", "--format-version", "1"]
    metadata = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    unpacker = next(crate["id"] for crate in metadata["packages"] if crate["name"] == "unpack-web")
    used, pending = set(), [metadata["resolve"]["root"], unpacker]
    while pending:
        for dependency in nodes[pending.pop()]["deps"]:
            if dependency["pkg"] not in used and any(kind["kind"] is None for kind in dependency["dep_kinds"]):
                used.add(dependency["pkg"])
                pending.append(dependency["pkg"])
    return [crate for crate in metadata["packages"] if crate["id"] in used]


def is_licence(path: Path) -> bool:
    is_a_fonts = path.parent.name == "fonts" and path.suffix == ".txt"
    is_named_so = path.suffix != ".rs" and LICENCE_FILE.search(str(path)) is not None
    return (is_a_fonts or is_named_so) and NOT_SHIPPED.isdisjoint(path.parts)


def main() -> None:
    sections = [HEAD]
    # Many crates share a text, which is printed once under all their names.
    holders: dict[str, list[str]] = {}
    for crate in crates():
        name, folder = f"{crate['name']} {crate['version']}", Path(crate["manifest_path"]).parent
        authors = ", ".join(crate["authors"]) or f"the authors of {crate['name']}"
        sections.append(f"{name}: {crate['license'] or 'see below'}; copyright {authors}")
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            if is_licence(path.relative_to(folder)):
                text = path.read_text(encoding="utf-8", errors="replace").strip()
                holders.setdefault(text, []).append(f"{name}: {path.relative_to(folder).as_posix()}")
    for text, names in holders.items():
        sections += ["", "=" * 80, *names, "-" * 80, text]
    sys.stdout.buffer.write("\n".join([*sections, ""]).encode())


if __name__ == "__main__":
    main()
