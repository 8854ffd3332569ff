"""Pins every dependency in pyproject.toml to the newest version that its bounds allow.

The pins are not in uv.lock, because that file records the registry of whoever wrote it.
"""

import re
import subprocess
from pathlib import Path

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
_PINS = re.compile(r"^constraint-dependencies = \[\n.*?^\]", re.MULTILINE | re.DOTALL)
_EXPORT = ["uv", "export", "--upgrade", "--no-hashes", "--no-emit-project", "--no-annotate", "--no-header"]


def _with_pins(text: str, pins: list[str]) -> str:
    return _PINS.sub("constraint-dependencies = [\n" + "".join(f'    "{pin}",\n' for pin in pins) + "]", text)


def main() -> None:
    text = PROJECT.read_text(encoding="utf-8")
    try:
        PROJECT.write_text(_with_pins(text, []), encoding="utf-8")
        text = _with_pins(text, subprocess.check_output(_EXPORT, cwd=PROJECT.parent, text=True).splitlines())
    finally:
        PROJECT.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
