"""Reads settings: the defaults, then the file, then the environment."""

import os
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError

from afoot_proto.home import Camera, Contact, Zones
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Delays, Expected, Models, Network, NoMovement, Settings

MAX_BYTES = 64_000
MAX_DEPTH = 12
FROM_ENVIRONMENT = ("data_dir", "host", "port", "demo")
LISTS, TIMES = ("notify", "ask", "urls"), ("day_starts", "day_ends", "at")
SECTIONS = Settings, Camera, Zones, Contact, Delays, NoMovement, Expected, Models, Network
KEYS = [field.name for section in SECTIONS for field in fields(section)]


def load_settings(path: Path | None) -> Settings:
    """Relative paths of `data_dir` and of models in the file start from its folder."""
    settings = Settings()
    if path:
        tree = _read(path)
        settings = _check(tree, str(path))
        models = Models(*(_beside(path, file) if file else None for file in vars(settings.models).values()))
        settings = replace(settings, models=models, data_dir=_beside(path, settings.data_dir))
        if (network := settings.keypoints).is_file:
            settings = replace(settings, keypoints=replace(network, model=str(_beside(path, Path(network.model)))))
    for key in FROM_ENVIRONMENT:
        if value := os.environ.get(name := f"AFOOT_{key.upper()}"):
            settings = replace(settings, **{key: getattr(_check({key: value}, name), key)})
    return settings


def _beside(settings_file: Path, path: Path) -> Path:
    return settings_file.parent / path.expanduser()


class _Loader(yaml.SafeLoader):
    """Refuses a key that is given twice, which would silently drop a camera, and reads every key as text."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in mapping:
                raise yaml.MarkedYAMLError(problem="a key is given twice or is not text", problem_mark=key.start_mark)
            mapping[key.value] = self.construct_object(value, deep=True)
            if key.value in LISTS and isinstance(mapping[key.value], str):
                mapping[key.value] = [mapping[key.value]]
            elif key.value in TIMES and isinstance(value, yaml.ScalarNode) and value.value:
                # As typed: to YAML, 22:00 is the number 1320.
                mapping[key.value] = value.value.zfill(5) if ":" in value.value else f"{value.value.zfill(2)}:00"
        return {key: value for key, value in mapping.items() if value is not None or key not in KEYS}


def _read(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise AfootError(f"{path}: a settings file holds at most {MAX_BYTES} bytes")
        depth = 0
        for event in yaml.parse(data, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                raise AfootError(f"{path}: settings cannot use YAML aliases, or nest over {MAX_DEPTH} deep")
        return yaml.load(data, _Loader) or {}
    except OSError as error:
        raise AfootError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:  # its own text quotes the line, which may hold a password
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise AfootError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError):
        raise AfootError(f"{path}: not YAML text; save it as UTF-8") from None


def _check(tree: Any, origin: str) -> Settings:
    try:
        return TypeAdapter(Settings).validate_python(tree)
    except ValidationError as errors:
        unknown = [error for error in errors.errors() if error["type"] == "unexpected_keyword_argument"]
        error = (unknown or errors.errors())[0]
        key = ".".join(map(str, error["loc"]))
        if unknown:
            likely = get_close_matches(str(error["loc"][-1]).lower(), KEYS, 1)
            hint = f"; did you mean '{likely[0]}'?" if likely else ""
            raise AfootError(f"{origin}: unknown key '{key}'{hint}") from None
        problem = "expected lines of 'key: value'" if error["type"] == "dataclass_type" else error["msg"]
        raise AfootError(": ".join(filter(None, [origin, key, problem.removeprefix("Value error, ")]))) from None
