"""What people and models write for a name, and what its owner calls it.

Each entry is only a candidate: it is offered if the owner really has it. Names that are applied
unseen are in `renamed.py`, and count here too, for any class of their owner's package.
"""

from collections.abc import Iterable
from functools import cache

from refute.semantic.suggestions import renamed
from refute.semantic.suggestions.spelling import plain

# Each line is `owners | false names: real names`. An owner is a class, a module, a callee or a
# whole package. False names match in any case, with or without `_`.
ATTRIBUTES = """
list set collections queue asyncio | add_item add_element add: append add put
queue asyncio | push push_back append: put
list | unshift push_front: insert
list queue asyncio | shift pop_front: get pop
list collections.deque | dequeue: popleft pop
list collections.deque | enqueue: append
list collections.deque queue asyncio | poll: popleft get pop
list collections.deque queue asyncio | offer: put append
list set dict collections | extend merge assign concat concatenate: update extend
list set dict collections | delete erase remove: remove pop discard
list tuple str bytes | index_of find_index: index find
str bytes | ltrim: lstrip
str bytes | rtrim chomp: rstrip
str bytes | pad_start pad_left: rjust zfill
str bytes | pad_end pad_right: ljust
re | replace_all: sub
dict collections | entry_set: items
dict collections | get_or_else: get
dict collections | put_if_absent: setdefault
list set dict collections numpy pandas | clone duplicate: copy
queue asyncio numpy pandas | length: qsize size shape
json pickle tomllib yaml | parse deserialize deserialise decode: loads load safe_load
json pickle yaml | stringify serialize serialise encode: dumps dump
datetime | parse: fromisoformat strptime
datetime | to_iso_string iso: isoformat
datetime | format: strftime
datetime | get_time: timestamp
concurrent asyncio | get wait join: result
pathlib | delete erase remove: unlink
pathlib | dirname directory: parent
pathlib | list_files listdir list_dir files: iterdir
pathlib os | mkdirs makedirs: mkdir makedirs
os | delete: remove unlink
io | println: write
logging loguru | warn: warning
inspect | getargspec: getfullargspec
requests httpx | status: status_code
requests httpx | body: content text
pandas | append: pandas.concat
numpy | append: numpy.append
pandas polars | delete remove: drop
pandas polars | sort order_by sort_by: sort_values sort_index sort
django sqlalchemy | sort_by: order_by
polars | groupby: group_by
polars | applymap: map_elements
polars sqlalchemy | isin: in_ is_in
pandas | as_matrix: to_numpy
pandas | ix: loc iloc
sqlalchemy | save: add commit
numpy | rand: random
numpy | randn: standard_normal
numpy | in1d: isin
PIL | textsize getsize: textbbox getbbox
pydantic tuple | dict to_dict: model_dump _asdict
pydantic | to_json: model_dump_json
sklearn | cross_validation grid_search: model_selection
cgi | escape: html.escape
werkzeug | url_quote: urllib.parse.quote
werkzeug | url_encode: urllib.parse.urlencode
django | utc: datetime.UTC
"""

KEYWORDS = """
numpy pandas scipy | dim dims: axis
torch xarray | axis: dim
requests httpx aiohttp | body payload: data json content
requests httpx aiohttp | query query_params: params
requests httpx | verify_ssl: verify
httpx aiohttp | proxies: proxy
aiohttp | follow_redirects: allow_redirects
csv numpy pandas polars str print | sep separator delimiter: delimiter sep separator
argparse click typer | description desc: help
pathlib | recursive: parents
sorted list | descending reversed: reverse
functools queue asyncio collections | size max_size: maxsize maxlen
sklearn pandas scipy | seed random_seed: random_state
matplotlib | labels: tick_labels
pandas | maxsplit: n
django | required: blank
"""

OPPOSITE_KEYWORDS = """
sorted list polars | ascending: descending reverse
pandas | descending reverse reversed: ascending
"""


@cache
def _rows(table: str) -> dict[str, list[tuple[list[str], list[str]]]]:
    """For each false name, its owners and the real names."""
    found: dict[str, list[tuple[list[str], list[str]]]] = {}
    for line in table.strip().splitlines():
        holders, false, real = (part.split() for part in line.replace("|", ":").split(":"))
        for name in set(map(plain, false)):
            found.setdefault(name, []).append((holders, real))
    return found


def usual(table: str, owners: Iterable[str], name: str) -> list[str]:
    """`owners` are the dotted names of what lacks the name, and of its bases."""
    known = {".".join(each.split(".")[:count]) for each in owners for count in (1, 2, 3)}
    rows = _rows(table).get(plain(name), [])
    found = [each for holders, real in rows if not known.isdisjoint(holders) for each in real]
    return found if table is OPPOSITE_KEYWORDS else found + renamed.in_packages(known, name)
