"""Filling the report templates. Whatever a user typed is escaped."""

from jinja2 import Environment, FunctionLoader, StrictUndefined

import resources

_TEMPLATES = Environment(
    loader=FunctionLoader(lambda name: resources.text(f"reports/{name}")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(name: str, **values: object) -> str:
    return _TEMPLATES.get_template(name).render(
        values, colours=resources.catalogue("theme")["light"]
    )
