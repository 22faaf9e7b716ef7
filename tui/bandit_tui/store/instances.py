"""Instances as JSON, for a database. Only what differs from the defaults is written."""

import json
from dataclasses import fields, is_dataclass
from typing import Any

from bandit_engine.instance import Beta, Change, Instance, Span, Table, Words


def instance_to_json(instance: Instance) -> str:
    plain = Instance(instance.means)
    differing = {
        field.name: getattr(instance, field.name)
        for field in fields(Instance)
        if field.name == "means" or getattr(instance, field.name) != getattr(plain, field.name)
    }
    return json.dumps(differing, default=lambda value: vars(value) if is_dataclass(value) else None)


def instance_from_json(text: str) -> Instance:
    data: dict[str, Any] = json.loads(text)
    data["words"] = Words(**data.get("words", {}))
    data["spans"] = [Span(**span) for span in data.get("spans", [])]
    data["changes"] = [Change(**change) for change in data.get("changes", [])]
    data["shapes"] = [
        shape and (Beta if "a" in shape else Table)(**shape) for shape in data.get("shapes", [])
    ]
    return Instance(**data)
