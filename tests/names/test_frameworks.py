"""Frameworks' names across the files of a project, and those that a fixture cannot run."""

import re

import pytest

from refute.session.session import Checker

MARK = re.compile(r"# (expect|quiet): (.+)")
"""`expect` gives the kind, the text under the squiggle, and perhaps the first suggestion."""

DJANGO = {
    "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "conf.settings")\n',
    "conf/__init__.py": "",
    "conf/settings.py": """
import os
ROOT_URLCONF = "conf.urls"
AUTH_USER_MODEL = "people.Member"
PAGE_SIZE = 20
LOGGING = {"version": 1, "handlers": {}, "root": {"handlers": ["file"]}}  # expect: DOTTED file
WSGI_APPLICATION = "conf.wsgi.application"  # expect: DOTTED wsgi
INSTALLED_APPS = ["django.contrib.auth", "apps.crew", "apps.music"]
INSTALLED_APPS += ["django.contrib.session"]  # expect: DOTTED session sessions
MIDDLEWARE = ["django.middleware.csrf.CsrfMiddleware"]  # expect: DOTTED CsrfMiddleware
DATABASES = {
    "default": {"ENGINE": "django.db.backends.sqlite", "NAME": "a.b"}  # expect: DOTTED sqlite
}
TEMPLATES = [{"OPTIONS": {"context_processors": ["apps.music.urls.menu"]}}]  # expect: DOTTED menu
""",
    "conf/urls.py": """
from django.contrib import admin
from django.urls import include, path
urlpatterns = [path("a/", admin.site.urls), path("m/", include("apps.music.urls"))]
""",
    "apps/crew/apps.py": """
from django.apps import AppConfig
class Crew(AppConfig):
    name = "apps.crew"
    label = "people"
""",
    "apps/crew/models.py": """
from django.contrib.auth.models import AbstractUser
from django.db import models
class Member(AbstractUser):
    born = models.DateField(primary_key=True)
""",
    "apps/music/urls.py": """
from django.urls import path
app_name = "music"
urlpatterns = [path("", print, name="albums"), path("<int:pk>/", print, name="album")]
""",
    "apps/music/models/__init__.py": """
from django.conf import settings
from django.contrib.contenttypes.fields import GenericForeignKey
from django.db import models
class Rows(models.QuerySet):
    pass
class Owned(models.Model):
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="%(app_label)s_%(class)s"
    )
    class Meta:
        abstract = True
class Album(Owned):
    subject = GenericForeignKey()
    objects = models.Manager.from_queryset(Rows)()
    class Meta:
        ordering = ["-released"]  # expect: LOOKUP released
class Track(models.Model):
    album = models.ForeignKey("music.album", models.CASCADE)
    sample = models.ForeignKey("Albun", models.CASCADE)  # expect: LOOKUP Albun Album
    singer = models.ForeignKey("crew.Member", models.CASCADE)  # expect: LOOKUP crew people
    writer = models.ForeignKey("Member", models.CASCADE)  # expect: LOOKUP Member people.Member
    tags = models.ManyToManyField("tagging.Tag")  # quiet: unseen-model
    class Meta:
        default_related_name = "tracks"
        unique_together = [("album", "place")]  # expect: LOOKUP place
""",
    "apps/music/models/sales.py": """
from django.db import models
from money_that_is_absent import MoneyField
class Counted(models.IntegerField):
    def contribute_to_class(self, cls, name):
        super().contribute_to_class(cls, name)
        models.BooleanField().contribute_to_class(cls, "recounted")
class Sale(models.Model):
    price = MoneyField()
def oldest(rows: models.Manager):
    return list(rows.order_by("id"))
class Stock(models.Model):
    level = Counted()
Sale(price=1, price_currency="EUR")
Sale(cost=1)  # expect: KWARG cost
Sale.objects.filter(rates__id=1)  # quiet: extended-model
Stock.objects.filter(recounted=True)  # quiet: extended-model
Stock.objects.filter(amount=1)  # expect: LOOKUP amount
""",
    "apps/music/views.py": """
from django.contrib.auth import get_user_model
from django.urls import reverse
from apps.music.models import Album, Track
async def page(newest):
    reverse("music:albums"), reverse("admin:index")
    reverse("albums")  # expect: ROUTE albums music:albums
    get_user_model().objects.filter(music_album__tracks__id=1, groups__name="a", logentry=None)
    get_user_model().objects.filter(user_name="a")  # expect: LOOKUP user_name username
    Album.objects.prefetch_related("subject__anything").order_by("owner__year")
    Album.objects.filter(owner__email__owner="a")  # expect: LOOKUP owner
    Track.objects.order_by("-album__owner__e_mail")  # expect: LOOKUP e_mail email
    found = Album.objects.all()
    if newest:
        found = found.alias(age=newest)
    found.filter(age=1), found.get().owner.get_full_name()
    (await found.aget()).track_set  # expect: ATTR track_set tracks
    async for album in found:
        album.owner_name  # expect: ATTR owner_name
""",
    "apps/music/reports.py": """
from django.conf import settings
from django.db.models import Count
from django.shortcuts import redirect
from django.test import override_settings
from django.urls import reverse
from apps.crew.models import Member
from apps.music.models import Album, Track
def charts(album_id):
    settings.PAGE_SIZE, settings.LOGIN_URL, settings.configured
    settings.PAGE_LIMIT  # expect: ATTR PAGE_LIMIT
    with override_settings(IN_TRIAL=True):
        settings.IN_TRIAL
    reverse("music:album", args=[album_id]), redirect("music:album", pk=album_id)
    reverse("music:album", kwargs={"id": album_id})  # expect: ROUTE "music:album"
    redirect("music:album")  # expect: ROUTE "music:album"
    for row in Track.objects.values("album").annotate(plays=Count("id")):
        row["rank"] = row["album"], row["plays"]
        yield {"album": row["rank"], "total": row["total"]}  # expect: KEY total
    Track.objects.aggregate(plays=Count("id"))["play"]  # expect: KEY play plays
    for album, plays in Track.objects.values_list("album").annotate(Count("id")):
        Member(born="2020-01-02").born.split("-")
    Member.objects.get().born.to_text()  # expect: ATTR to_text
    Album.objects.get().owner.music_album.filter(year=1)  # expect: LOOKUP year
    for track in Album.objects.get().tracks:  # expect: PROTOCOL Album.objects.get().tracks
        pass
""",
    "apps/music/admin.py": """
from django import forms
from django.contrib import admin
from django.contrib.auth.forms import UserCreationForm
from django.views import generic
from apps.crew.models import Member
from apps.music.models import Album, Track
@admin.register(Track)
class Tracks(admin.ModelAdmin):
    list_display = ["__str__", "length", "album__owner"]
    readonly_fields = ["tempo"]  # expect: LOOKUP tempo
    search_fields = ["^album__owner__mail"]  # expect: LOOKUP mail email
    fieldsets = [("Main", {"fields": [("album", "tempo")]})]  # expect: LOOKUP tempo
    def length(self, track): ...
class Entry(forms.ModelForm):
    note = forms.CharField()
    class Meta:
        model = Track
        fields = ["album", "note", "tempo"]  # expect: LOOKUP tempo
class Joining(UserCreationForm):
    class Meta:
        model = Member
        fields = ["email", "password1"]
class Albums(admin.ModelAdmin):
    form = Entry
    fields = ["note"]
    list_filter = ["year"]  # expect: LOOKUP year
admin.site.register(Album, Albums)
class Page(generic.DetailView):
    model = Track
    def get_queryset(self):
        return super().get_queryset().filter(tempo=1)  # expect: LOOKUP tempo
    def post(self, request):
        self.get_object().tempo  # expect: ATTR tempo
class Listing(generic.ListView):
    model = Track
    def get_queryset(self):
        return super().get_queryset().filter(owner=1)
class AlbumListing(Listing):
    model = Album
""",
    "apps/music/access.py": """
from django.contrib.auth.mixins import AccessMixin
from django.contrib.auth.backends import BaseBackend
class StaffOnly(AccessMixin):
    def dispatch(self, request):
        return self.request.user.is_staff and super().dispatch(request)
class Tokens(BaseBackend):
    def authenticate(self, request):
        return self.request  # expect: ATTR request
""",
    "apps/music/management/commands/seed_albums.py": "",
    "apps/music/tests.py": """
from django.contrib.auth.models import Group
from django.core.management import call_command
call_command("seed_albums", verbosity=0)
from django.test import TestCase
class Tests(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.band = Group.objects.create(name="a")
    async def test_band(self):
        self.client.get("/"), self.async_client, self.band.user_set
        self.band.title  # expect: ATTR title
""",
    "README.md": """
```python
from django.db import models
from django.urls import path, reverse
class Shop(models.Model):
    pass
class Till(models.Model):
    shop = models.ForeignKey("Shop", models.CASCADE)
Shop.objects.filter(till__id=1).get().till_set
urlpatterns = [path("", print, name="tills")]
reverse("tills")
```
""",
}

MAPPED = {
    "store/db.py": "from flask_sqlalchemy import SQLAlchemy\ndb = SQLAlchemy()\n",
    "store/orders.py": """
from store.db import db
class OrderLine(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    order_id = db.Column(db.ForeignKey("order.id"))  # expect: LOOKUP order orders
    part_of = db.Column(db.ForeignKey("order_line.id"))
    buyer = db.relationship("Buyers")  # expect: LOOKUP Buyers Buyer
    order = db.relationship("Order", back_populates="items")  # expect: LOOKUP items
    def __init__(self, **given):
        super().__init__(part_of=None, **given)
OrderLine(order_id=1)
class Order(db.Model):
    __tablename__ = "orders"
    id = db.Column(db.Integer, primary_key=True)
    lines = db.relationship(OrderLine, back_populates="order")
class Buyer(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    orders = db.relationship("Order", backref=db.backref("buyer"))
Order.query.filter_by(buyer=None).paginate()
Order.query.filter_by(paid=True)  # expect: LOOKUP paid
Order.query.first().total  # expect: ATTR total
Order.query.get_or_404(1).total  # expect: ATTR total
Order.query.filter_by(id=1).first_or_404().total  # expect: ATTR total
""",
    "store/stock.py": """
from datetime import datetime
from sqlalchemy import JSON, ForeignKey, Index, func, select, text, update
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship
class Base(DeclarativeBase): ...
class Shelf(Base):
    __tablename__ = "shelves"
    id: Mapped[int] = mapped_column("shelf_id", primary_key=True)
    built: Mapped[datetime]
    notes: Mapped[dict] = mapped_column(JSON)
    bins: Mapped[list["Bin"]] = relationship()
    __table_args__ = (Index("by_age", "shelf_id", "age"),)  # expect: LOOKUP age
class Bin(Base):
    __tablename__ = "bins"
    shelf = mapped_column(ForeignKey("shelves.shelf_id"), primary_key=True)
    spare = mapped_column(ForeignKey("shelves.number"))  # expect: LOOKUP number
def count(session: Session):
    session.get(Shelf, 1).notes.append(Shelf(built="2020-01").built.split("-"))
    session.get(Shelf, 1).built.to_date()  # expect: ATTR to_date
    session.query(Shelf.id).join(Shelf.bins).filter_by(spare=1, size=1)  # expect: LOOKUP size
    update(Shelf).values(notes=None, size=1)  # expect: LOOKUP size
    for row in session.execute(select(Shelf.id, func.count().label("bins"))).all():
        row.id, row.bins, row.total  # expect: LOOKUP total
    select(Shelf.__table__).filter_by(shelf_id=1)
    session.query(Bin.spare, Bin.spare).first().spare__1
    session.query(Shelf.id, Shelf.notes).add_columns(Shelf.built).first().built
    session.execute(text("select 1")), session.execute("vacuum")  # expect: VALUE "vacuum"
""",
    "store/routes.py": """
from fastapi import APIRouter, Depends
from store.orders import Buyer, Order
router = APIRouter()
async def current_buyer(token: str) -> Buyer: ...
def open_order():
    yield Order()
@router.get("/")
def basket(buyer=Depends(current_buyer), order=Depends(open_order), other=Depends()):
    buyer.orders, order.lines, other.anything
    buyer.is_admin  # expect: ATTR is_admin
    order.total  # expect: ATTR total
""",
    "store/later.py": """
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import sessionmaker
from store.orders import Order
async def first(session: AsyncSession):
    result = await session.execute(select(Order))
    result.scalars().first().line  # expect: ATTR line lines
    (await session.scalar(select(Order))).line  # expect: ATTR line lines
async def second(engine):
    async with sessionmaker(engine, class_=AsyncSession)() as session:
        session.query(Order)  # expect: ATTR query
async def third(engine, any_kind: sessionmaker):
    async with any_kind(), sessionmaker(engine)():  # expect: AWAIT sessionmaker(engine)()
        pass
""",
}

COMMANDS = {
    "flask/__init__.py": "",
    "flask/serve.py": "from flask import Flask, Flusk  # expect: IMPORT Flusk\n",
    "tool.py": """
import click
@click.group()
def main():
    pass
@main.command()
@click.argument("IN-FILE")
@click.option("-f", "--force/--no-force")
@click.option("--from", "start")
@click.option("--debug", expose_value=False)
@click.version_option()
@click.pass_context
def copy(context, in_file, force, start, spare=None):
    pass
@main.command()
@click.option("-d", "--dry-run")  # expect: KWARG dry-run dry
def wipe(dry):
    pass
@main.command()
def count(limit):  # expect: ARITY limit
    pass
@main.group()
def inner():
    pass
@inner.command()
@click.make_pass_decorator(dict)
def show(state, limit):  # expect: ARITY limit
    pass
@click.command()
@click.option("--any")
def rest(**options):
    pass
def eats(function):
    return lambda level: function()
@click.command()
@click.option("--level")
@eats
def quiet():  # quiet: unseen-options
    pass
""",
    "shared.py": 'def add_level(parser):\n    parser.add_argument("--level")\n',
    "one.py": """
import argparse, shared
parser = argparse.ArgumentParser()
shared.add_level(parser)
given = parser.parse_args()
given.level, given.late
given.size  # expect: ATTR size
""",
    "plugin.py": 'from one import parser\nparser.add_argument("--late")\n',
    "two.py": """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--size")
parser.parse_args().level  # expect: ATTR level
""",
    "handed.py": """
import argparse, trainer_that_is_absent
parser = argparse.ArgumentParser()
trainer_that_is_absent.add_options(parser)
parser.parse_args().gpus  # quiet: added-by-library
""",
    "aliased.py": """
import argparse, functools
parser = argparse.ArgumentParser()
add = functools.partial(parser.add_argument, type=int)
add("--depth")
parser.parse_args().depth  # quiet: added-by-library
""",
}

WITHOUT_THE_LIBRARY = {
    "jobs/__init__.py": "",
    "jobs/folds.py": "def run_fold(): ...\n",
    "jobs/queue_that_is_absent.py": "import queue_that_is_absent\n",
    "jobs/report.py": """
from folds import run_folds  # expect: IMPORT run_folds run_fold
from queue_that_is_absent import Worker
run_folds(Worker)
""",
    "app.py": """
from orm_that_is_absent import Table
class Post(Table, table=True):
    views: int = 0
Post.views.desc()
Post().views.desc()  # expect: ATTR desc
""",
}

STRAY_PACKAGE = {
    "src/__init__.py": "",
    "src/shop/__init__.py": "",
    "src/shop/cart.py": "from shop.prices import net, gross  # expect: IMPORT gross\n",
    "src/shop/prices.py": "import shop.cart\ndef net(): ...\n",
    "src/queue_that_is_absent/client.py": "from queue_that_is_absent.client import Client\n",
    "src/queue_that_is_absent/jobs.py": "from queue_that_is_absent.worker import Worker\n",
}


def assert_marks(checker, root, files):
    for name, text in files.items():
        lines = text.split("\n")
        marks = {n: found for n, line in enumerate(lines, 1) if (found := MARK.search(line))}
        expected = {n: each[2].split() for n, each in marks.items() if each[1] == "expect"}
        found = []
        for finding in checker.check(root / name).findings:
            span = finding.span
            said = [finding.kind, lines[span.line - 1][span.column - 1 : span.end_column - 1]]
            said += map(str, finding.suggestions)
            found.append((span.line, said[: len(expected.get(span.line, said))]))
        assert found == list(expected.items()), name
        quiet = {(n, each[2]) for n, each in marks.items() if each[1] == "quiet"}
        explained = checker.explain(root / name, dict(quiet)) if quiet else []
        assert quiet <= {(each.span.line, each.reason) for each in explained}, name


@pytest.fixture(scope="module")
def checker():
    with Checker("self") as made:
        yield made


@pytest.mark.parametrize(
    "files",
    [DJANGO, MAPPED, COMMANDS, WITHOUT_THE_LIBRARY, STRAY_PACKAGE],
    ids=["django", "mapped", "cli", "absent", "stray"],
)
def test_findings_are_just_the_marked_lines(checker, project, files):
    assert_marks(checker, project(files), files)


def test_a_library_s_pydantic_model_is_asked(project, install):
    import pydantic

    site = pydantic.__path__[0].removesuffix("pydantic")
    library = """
import abc
from typing import Generic, TypeVar
from pydantic import BaseModel
class Sheet(BaseModel, Generic[TypeVar("Ink")]):
    pass
def retitle(record):
    record.txt = Page
class Page(Sheet[str]):
    text: str = ""
class Press(BaseModel, abc.ABC):
    @abc.abstractmethod
    def run(self): ...
class Note(BaseModel, extra="allow"):
    pass
class Shape(BaseModel):
    pass
class Blob(Shape, extra="allow"):
    pass
"""
    python = install({"papers.py": library, "others.pth": site})
    files = {
        "app.py": """
from papers import Note, Page, Press, Shape
class Cover(Page):
    title: str = ""
class Memo(Note):
    pass
Page().txt  # expect: ATTR txt text
Cover(text="a", title="b").heading  # expect: ATTR heading
Cover(txt="a")  # expect: IGNORED txt text
Note(mood=1).mood, Memo(mood=1).mood
def start(press: Press):
    press.speed  # quiet: named-by-data
    press.begin()  # expect: ATTR begin
def area(shape: Shape):
    return shape.radius  # quiet: open-class
"""
    }
    with Checker(str(python)) as checker:
        assert_marks(checker, project(files), files)


def test_another_library_s_manager_gives_no_manager(project, install):
    import django

    site = django.__path__[0].removesuffix("django")
    library = "from django.db.models import Manager\nclass Trees(Manager): ...\n"
    python = install({"forest.py": library, "others.pth": site})
    files = {
        "app.py": """
from forest import Trees
def roots(trees: Trees):
    list(trees.filter(parent=None))
    list(trees)  # expect: PROTOCOL trees
"""
    }
    with Checker(str(python)) as checker:
        assert_marks(checker, project(files), files)


def test_an_edit_in_another_file_changes_the_verdict(checker, project):
    head = "from django.db import models\n"
    root = project(
        {
            "conf.py": 'ROOT_URLCONF = "urls"\n',
            "urls.py": "from django.urls import path\nurlpatterns = []\n",
            "zoo/models.py": f"{head}class Pen(models.Model):\n    pass\n",
            "farm/models.py": head,
            "app.py": "from django.urls import reverse\nfrom zoo.models import Pen\n"
            'Pen.objects.filter(goat=1)\nPen.objects.get().goat_set\nreverse("gate")\n',
        }
    )

    def lines_after(name, added):
        checker.set_text(root / name, (root / name).read_text() + added)
        return [finding.span.line for finding in checker.check(root / "app.py").findings]

    goat = 'class Goat(models.Model):\n    pen = models.ForeignKey("zoo.Pen", models.CASCADE{})\n'
    assert lines_after("urls.py", "") == [3, 4, 5]
    assert lines_after("farm/models.py", goat.format("")) == [5]
    assert lines_after("farm/models.py", goat.format(', related_query_name="kid"')) == [3, 5]
    assert lines_after("urls.py", 'urlpatterns += [path("", print, name="gate")]\n') == [3]
    assert lines_after("farm/models.py", "") == [3, 4]


@pytest.mark.parametrize(
    ("body", "step", "name", "is_accused"),
    [
        ("", "", "colour", True),
        ("", "", "title", False),
        ("", "", "sub_title", False),
        ("", "changes['stamp'] = changes.pop('title')", "colour", True),
        ("", "changes['stamp'] = 1", "stamp", False),
        ("", "changes[more] = 1", "colour", False),
        ("", "changes.update(more)", "colour", False),
        ("", "more(changes)", "colour", False),
        ("", "other = changes; other[more] = 1", "colour", False),
        ("model_config = {'extra': 'allow'}", "", "colour", False),
        ("def model_dump(self, **options): return eval('{}')", "", "colour", False),
    ],
)
def test_a_row_that_is_updated_from_a_model_gets_only_its_fields(
    checker, project, body, step, name, is_accused
):
    app = f"""from pydantic import BaseModel
class Update(BaseModel):
    title: str = ""
    {body}
class LongUpdate(Update):
    sub_title: str = ""
class Row:
    def __init__(self): self.id = 1
def update(row: Row, data: Update, more):
    changes = data.model_dump(exclude_unset=True)
    {step}
    if changes:
        for key, value in changes.items():
            setattr(row, key, value)
def show(row: Row):
    return row.{name}
"""
    assert bool(checker.check(project({"app.py": app}) / "app.py").findings) == is_accused


@pytest.mark.parametrize(
    ("store", "is_accused"),
    [
        ("row.area = 1", True),
        ("object.__setattr__(row, 'area', 1)", False),
        ("row.__dict__['area'] = 1", False),
        ("vars(row).update(area=1)", False),
    ],
)
def test_an_assignment_that_a_model_refuses_is_to_another_object(
    checker, project, store, is_accused
):
    app = f"""from pydantic import BaseModel
class Plan(BaseModel):
    title: str = ""
def save(load):
    row = load()
    {store}
def show(plan: Plan):
    return plan.area
"""
    assert bool(checker.check(project({"app.py": app}) / "app.py").findings) == is_accused


def test_a_row_takes_no_keyword_for_a_property_without_a_setter(checker, project):
    app = """from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
class Base(DeclarativeBase): ...
class Event(Base):
    __tablename__ = "events"
    id: Mapped[int] = mapped_column(primary_key=True)
    @property
    def plot(self): return 1
    @property
    def row(self): return 1
    @row.setter
    def row(self, value): self.id = value
Event(id=1, row=2)
Event(plot=1)
"""
    [finding] = checker.check(project({"app.py": app}) / "app.py").findings
    assert finding.detail == "`Event` cannot set `plot`: it is a property without a setter"
