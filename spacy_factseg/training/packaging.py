"""Builds a wheel from a trained pipeline, offline."""

import hashlib
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import srsly
from build import ProjectBuilder
from pyproject_hooks import quiet_subprocess_runner
from spacy.cli.package import package
from spacy.util import load_config, load_meta

from ..errors import FactsegError


def build_wheel(model: Path, output: Path) -> Path:
    """Write the wheel into `output`, in place of earlier wheels of the same pipeline."""
    if not (model / "meta.json").is_file():
        raise FactsegError(f"There is no trained pipeline in {model}.")
    meta = load_meta(model / "meta.json")
    plugin = version("spacy-factseg")
    meta["name"] = load_config(model / "config.cfg").get("workflow", {}).get("package", "factseg")
    # pip skips a wheel whose version is installed already, so new weights get a new version.
    meta["version"] = f"{plugin}+w{_digest(model)}"
    meta["requirements"] = [f"spacy-factseg>={plugin}"]
    with tempfile.TemporaryDirectory() as scratch:
        srsly.write_json(meta_path := Path(scratch, "meta.json"), meta)
        package(model, Path(scratch), meta_path, create_sdist=False)
        source = next(path for path in Path(scratch).iterdir() if path.is_dir())
        # `spacy package --build wheel` would download a build environment.
        wheel = Path(ProjectBuilder(source, runner=quiet_subprocess_runner).build("wheel", scratch))
        output.mkdir(parents=True, exist_ok=True)
        for earlier in output.glob(f"{wheel.name.partition('+')[0]}+w*.whl"):
            earlier.unlink()
        return Path(shutil.move(wheel, output))


def _digest(model: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, model.rglob("*"))):
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:8]
