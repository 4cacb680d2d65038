"""What pip installs is what the library needs."""

import ast
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions, version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
REQUIREMENTS = [
    Requirement(line)
    for lines in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values())
    for line in lines
]


def imported(path):
    """The top-level packages that a module imports."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_the_environment_meets_the_requirements():
    assert [str(need) for need in REQUIREMENTS if version(need.name) not in need.specifier] == []


def test_every_import_is_a_declared_dependency():
    """The experiments are left out: they compare twistlib with tools that it does not need."""
    modules = [path for path in ROOT.glob("twistlib/**/*.py") if path.parent.name != "experiments"]
    names = {name for path in modules for name in imported(path)}
    declared = {canonicalize_name(need.name) for need in REQUIREMENTS}
    provided = {
        name
        for name, distributions in packages_distributions().items()
        if declared & set(map(canonicalize_name, distributions))
    }
    assert names - provided - sys.stdlib_module_names == {"twistlib"}


def test_the_wheel_holds_the_whole_package_and_no_more(python, tmp_path):
    build = python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    assert build.returncode == 0, build.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = (path for path in ROOT.glob("twistlib/**/*.*") if "__pycache__" not in path.parts)
    assert packed == {path.relative_to(ROOT).as_posix() for path in files}
