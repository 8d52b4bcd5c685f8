"""Django REST framework's generic views query as Django's do."""

from refute.libraries.django import views
from refute.semantic import Arguments, Library, LiveFunction, Model, Type, Value


class RestFramework(Library):
    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        return views.result(model, callee, arguments) if type(callee) is LiveFunction else None


LIBRARY = RestFramework()
