"""The examples in the manual run, and print what it says."""

import doctest
import re
from pathlib import Path

import gridswarm
import pytest
from conftest import DATASETS, ROOT

PAGES = ["README.md", "bindings/python/README.md", "docs/python.md", "docs/gis.md"]


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_examples_run(
    page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    """A line `print(...)  # text` must print that text."""
    monkeypatch.chdir(tmp_path)
    Path("datasets").symlink_to(DATASETS)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    names = {"__name__": "__main__"}
    for example in examples:
        exec(example, names)
        promised = re.findall(r"^ *print\(.*\)  # (.*)$", example, re.MULTILINE)
        assert capsys.readouterr().out.splitlines() == promised


def test_the_packages_own_example() -> None:
    assert doctest.testmod(gridswarm) == (0, 4)
