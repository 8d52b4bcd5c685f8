"""What people and models write for a name, and what its owner calls it.

Each entry is only a candidate: it is offered if the owner really has it. Names that are applied
unseen are in `renamed.py`.
"""

from collections.abc import Iterable

from refute.semantic.suggestions.spelling import plain

# Each line is `owners | false names: real names`. An owner is a class, a module, a callee or a
# whole package. False names match in any case, with or without `_`.
ATTRIBUTES = """
list set collections queue asyncio | push push_back add_item add_element add append: append add put
list collections.deque | unshift push_front: appendleft insert
list collections.deque queue asyncio | shift pop_front dequeue poll: popleft get pop
list collections.deque queue asyncio | enqueue offer: put append
list set dict collections | add_all extend put_all merge assign concat concatenate: update extend
list set dict collections | delete erase remove: remove pop discard
list tuple str bytes | index_of find_index: index find
str bytes | last_index_of: rindex rfind
str bytes | to_upper_case to_upper upcase uppercase: upper
str bytes | to_lower_case to_lower downcase lowercase: lower
str bytes | trim chomp: strip
str bytes | trim_start trim_left ltrim: lstrip
str bytes | trim_end trim_right rtrim: rstrip
str bytes | pad_start pad_left: rjust zfill
str bytes | pad_end pad_right: ljust
str bytes re | replace_all: replace sub
dict collections | iteritems entries entry_set: items
dict collections | iterkeys key_set: keys
dict collections | itervalues: values
dict collections | get_or_default get_or_else: get
dict collections | put_if_absent: setdefault
list set dict collections numpy pandas | clone duplicate: copy
queue asyncio numpy pandas | size length: qsize size shape
json pickle tomllib yaml | parse deserialize deserialise decode: loads load safe_load
json pickle yaml | stringify serialize serialise encode: dumps dump
datetime | parse: fromisoformat strptime
datetime | to_iso_string to_iso iso: isoformat
datetime | format: strftime
datetime | get_time: timestamp
decimal | round: quantize
concurrent asyncio | get wait join: result
pathlib | delete erase remove: unlink
pathlib | extension ext: suffix
pathlib | basename filename: name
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
polars | applymap apply: map_elements
polars sqlalchemy | isin: in_ is_in
pandas | applymap: map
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
httpx | allow_redirects: follow_redirects
requests aiohttp | follow_redirects: allow_redirects
subprocess asyncio | working_dir workdir directory: cwd
subprocess asyncio | environment: env
csv numpy pandas polars str print | sep separator delimiter: delimiter sep separator
argparse click typer | description desc: help
pathlib os | overwrite force: exist_ok
pathlib | recursive: parents
sorted list | descending reversed: reverse
re | ignore_case ignorecase case_insensitive: flags
json | pretty: indent
concurrent | max_threads num_workers workers: max_workers
functools queue asyncio collections | size max_size: maxsize maxlen
sklearn pandas scipy | seed random_seed: random_state
sklearn | base_estimator: estimator
matplotlib | labels: tick_labels
pandas | how: join
pandas | maxsplit: n
django | required: blank
"""

OPPOSITE_KEYWORDS = """
sorted list polars | ascending: descending reverse
pandas | descending reverse reversed: ascending
"""


def usual(table: str, owners: Iterable[str], name: str) -> list[str]:
    """`owners` are the dotted names of what lacks the name, and of its bases."""
    known = {".".join(each.split(".")[:count]) for each in owners for count in (1, 2, 3)}
    found = []
    for line in table.strip().splitlines():
        holders, false, real = (part.split() for part in line.replace("|", ":").split(":"))
        if not known.isdisjoint(holders) and plain(name) in map(plain, false):
            found += real
    return found
