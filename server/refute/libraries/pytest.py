"""A parameter of a test or a fixture gets the value of the fixture that it names."""

from refute.libraries._pytest_fixtures import fixture_for
from refute.libraries._pytest_tests import applied, config_of, fixture_decorator
from refute.semantic import (
    ANY,
    Arguments,
    Function,
    FunctionDefinition,
    Library,
    Model,
    Type,
    join,
    only,
)


class Pytest(Library):
    def parameter(self, model: Model, function: FunctionDefinition, name: str) -> Type | None:
        fixture = fixture_for(function, name, model)
        if fixture is None or (fixture.is_async and not is_awaited(fixture, model)):
            return None
        is_own = not fixture.model.in_library
        given = join([each.values for each in fixture.yields or fixture.results]) if is_own else ()
        if given and ANY not in given:
            return given
        return _stated(fixture, model) if fixture.returns and not fixture.is_async else None


def is_awaited(fixture: FunctionDefinition, model: Model) -> bool:
    """Otherwise the test gets a coroutine, or whatever another plugin makes of that."""
    decorator = fixture_decorator(fixture)
    is_marked = decorator and applied(decorator)[0] == "pytest_asyncio.fixture"
    config = config_of(model)
    return (
        bool(is_marked) or "auto" in config.asyncio_mode or "--asyncio-mode=auto" in config.addopts
    )


def _stated(fixture: FunctionDefinition, model: Model) -> Type | None:
    function = only(fixture.undecorated)
    if type(function) is not Function:
        return None
    result = model.plain_result(function, Arguments(spreads=True, unpacks=True))
    if not fixture.yields:
        return result
    step = (generator := only(result)) and only(model.attribute(generator, "__next__"))
    return model.result(step, Arguments()) if step and step is not ANY else None


LIBRARY = Pytest()
